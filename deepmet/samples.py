"""Sentences written for this project, which cards and the demo show."""

SENTENCES = {
    "en": [
        "Inflation devoured their savings.",
        "The wolves devoured the deer.",
        "She attacked every weak point in my argument, and it soon collapsed.",
    ],
    "ru": [
        "Инфляция съела все их сбережения.",
        "Кошка съела рыбу.",
        "Эта новость взорвала интернет, и слухи поползли по городу.",
    ],
}
PASSAGES = {
    "en": "Inflation devoured their savings, and the plan for a house slowly withered. "
    "She attacked every weak point in the bank's argument. Outside, the dog devoured its dinner.",
    "ru": "Инфляция съела все их сбережения, и мечта о доме растаяла. "
    "Она разбила каждый довод банка. А во дворе собака съела свой ужин.",
}
