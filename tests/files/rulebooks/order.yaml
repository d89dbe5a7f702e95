title: Web shop order
request: Total this order.
references:
  vat:
    rows: [food, books, general]
    fields:
      rate: number 0.05 .. 0.25 step 0.005
  shipping_zones:
    rows: [home, abroad]
    fields:
      fee: money 3 .. 15
      free_from: money 50 .. 200 step 5
documents:
  order:
    fields:
      zone: one of home, abroad
      placed: date 2026-01-01 .. 2026-12-31
  line:
    count: 1 .. 5
    fields:
      category: one of food, books, general
      price: optional money 1 .. 60
      qty: integer 1 .. 4
  coupon:
    count: 0 .. 2
    fields:
      type: one of percent, freeship
      percent: integer 5 .. 30 step 5
      expires: date order.placed - 10 .. order.placed + 30
clauses:
  O1:
    text: A coupon is valid through its expiry date. Only the largest valid percent coupon applies, and never to books. Each line's net is price times qty less that discount, rounded half up to the cent. Goods is their sum.
    steps:
      valid: '[c for c in coupon if c.expires >= order.placed]'
      pct: max([c.percent for c in valid if c.type == "percent"], default=0)
      nets: '[round(l.price * l.qty * (1 if l.category == "books" else 1 - pct / 100), 2) for l in line]'
      goods: sum(nets)
  O2:
    text: VAT is each line's net times its category's rate, rounded half up to the cent per line.
    steps:
      tax: sum(round(nets[i] * vat[line[i].category].rate, 2) for i in range(len(line)))
  O3:
    text: Shipping is the zone's fee, or free if goods plus VAT reach free_from or there is a valid freeship coupon. The total is goods, VAT and shipping.
    steps:
      zone: shipping_zones[order.zone]
      free: goods + tax >= zone.free_from or any(c.type == "freeship" for c in valid)
      shipping: 0 if free else zone.fee
      total: goods + tax + shipping
  O4:
    text: Every line needs a price.
    blockers:
      NO_PRICE: any(l.price is None for l in line)
answer:
  goods: money
  tax: money
  shipping: money
  total: money
examples:
  - references:
      food: {rate: 0.07}
      books: {rate: 0.05}
      home: {fee: 4.90, free_from: 50}
    documents:
      order: {zone: home, placed: 2026-03-01}
      line: [{category: food, price: 10, qty: 3}, {category: books, price: 12.50, qty: 1}]
      coupon: [{type: percent, percent: 10, expires: 2026-03-01}]
    expect: {goods: 39.50, tax: 2.52, shipping: 4.90, total: 46.92}
