title: Electricity bill
request: Work out this month's bill.
references:
  tiers:
    rows:
      tier1: {lower: integer 0, upper: integer 100 .. 200 step 10}
      tier2: {lower: "integer tiers['tier1'].upper", upper: integer 300 .. 500 step 10}
      tier3: {lower: "integer tiers['tier2'].upper", upper: integer 99999}
    fields:
      lower: integer 0
      upper: integer 0
      rate: number 0.08 .. 0.40 step 0.001
  tariffs:
    rows: [home, business]
    fields:
      standing: money 0.20 .. 0.90
      minimum: money 10 .. 30
      tax: number 0.05 .. 0.20
documents:
  meter:
    fields:
      tariff: one of home, business
      previous: integer 1000 .. 50000
      current: integer previous .. previous + 900
      days: integer 28 .. 33
      exported: optional integer 0 .. 300
clauses:
  U1:
    text: Usage is current less previous. Each of tier1, tier2 and tier3 charges its rate on usage between its lower and upper. Energy is their sum, rounded half up to the cent.
    steps:
      usage: meter.current - meter.previous
      energy: round(sum(max(0, min(usage, t.upper) - t.lower) * t.rate for t in tiers), 2)
  U2:
    text: Exported units, if any, earn 0.05 each, up to the energy charge. Add the tariff's standing charge per day. The net is never below the tariff's minimum.
    steps:
      row: tariffs[meter.tariff]
      credit: min((meter.exported or 0) * 0.05, energy)
      net: max(energy - credit + row.standing * meter.days, row.minimum)
  U3:
    text: The total is net plus tax at the tariff's rate, rounded half up to the cent.
    steps:
      tax: round(net * row.tax, 2)
      total: net + tax
answer:
  usage: integer
  energy: money
  total: money
examples:
  - references:
      tier1: {lower: 0, upper: 100, rate: 0.1}
      tier2: {lower: 100, upper: 300, rate: 0.2}
      tier3: {lower: 300, upper: 99999, rate: 0.3}
      home: {standing: 0.5, minimum: 10, tax: 0.1}
    documents:
      meter: {tariff: home, previous: 1000, current: 1350, days: 30, exported: 100}
    expect: {usage: 350, energy: 65, total: 82.50}
