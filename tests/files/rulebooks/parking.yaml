title: Parkgebühren
request: Berechnen Sie die Parkgebühr nach der Gebührenordnung.
preamble: Alle Beträge sind in Euro.

documents:
  parkschein:
    fields:
      zone: one of Innenstadt, Außenbezirk
      minuten: optional integer 1 .. 1440
      elektro: boolean

clauses:
  §1:
    text: Jede angefangene Stunde kostet in der Innenstadt 2,50 €, im Außenbezirk 1,20 €. Der Tageshöchstsatz beträgt 12 €.
    steps:
      satz: 2.50 if parkschein.zone == "Innenstadt" else 1.20
      grundgebühr: min(satz * ceil(parkschein.minuten / 60), 12)
  §2:
    text: Elektrofahrzeuge zahlen die Hälfte der Grundgebühr.
    steps:
      gebühr: grundgebühr / 2 if parkschein.elektro else grundgebühr
  §3:
    text: Fehlt die Parkdauer, ist nachzufragen. In der Innenstadt darf höchstens 8 Stunden geparkt werden.
    blockers:
      DAUER_FEHLT: parkschein.minuten is None
      HÖCHSTDAUER: parkschein.zone == "Innenstadt" and parkschein.minuten > 480

answer:
  gebühr: money

examples:
  - documents:
      parkschein: {zone: Innenstadt, minuten: 241, elektro: true}
    expect: {gebühr: 6}
