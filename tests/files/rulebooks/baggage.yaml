title: Checked baggage fees
request: Work out this passenger's baggage fees under the rulebook.
preamble: All fees are in EUR, for one passenger on one flight. Use the fees of the booking's route.

references:
  routes:
    rows: [domestic, europe, intercontinental]
    fields:
      first_bag: money 25 .. 70
      further_bag: money first_bag + 10 .. 140
      overweight_low: money 30 .. 70 step 5
      overweight_high: money 80 .. 160 step 5
      oversize: money 50 .. 150 step 5
      sports: money 40 .. 120 step 1
  cabins:
    rows:
      economy: {free_bags: integer 1, limit_kg: integer 23}
      premium: {free_bags: integer 2, limit_kg: integer 23}
      business: {free_bags: integer 2, limit_kg: integer 32}
    fields:
      free_bags: integer 1 .. 2
      limit_kg: integer 23 .. 32

documents:
  booking:
    fields:
      route: one of domestic, europe, intercontinental
      cabin: one of economy, premium, business
      fare: one of light, standard, flex
      departure: date 2026-01-01 .. 2026-12-31
      prepaid_on: optional date departure - 30 .. departure
  loyalty_card:
    count: 0 .. 1
    fields:
      tier: one of blue, silver, gold
      expires: date booking.departure - 30 .. booking.departure + 365
  bag:
    count: 1 .. 5
    fields:
      type: one of suitcase, skis, golf, bicycle
      weight_kg: optional number 5 .. 48 step 0.1
      length_cm: integer 50 .. 190
      width_cm: integer 30 .. 80
      height_cm: integer 20 .. 50
      registered: boolean

require:
  - booking.fare != "light" or booking.cabin == "economy"

clauses:
  Allowance:
    text: >
      The cabin's row gives the number of free bags. Silver members get one more and Gold members two more.
      The Light fare includes no free bag, whatever the tier.
    steps:
      route: routes[booking.route]
      cabin: cabins[booking.cabin]
      tier: loyalty_card.tier if loyalty_card else "none"
      bonus: 2 if tier == "gold" else 1 if tier == "silver" else 0
      free_bags: 0 if booking.fare == "light" else cabin.free_bags + bonus
  Extra bags:
    text: >
      Free places go to suitcases only. The first suitcase beyond the allowance costs first_bag, and each further one further_bag.
      If prepaid at least 2 days before departure, their sum is 25% less, rounded to the cent, half up.
    steps:
      suitcases: '[b for b in bag if b.type == "suitcase"]'
      extra: max(0, len(suitcases) - free_bags)
      list_price: 0 if extra == 0 else route.first_bag + (extra - 1) * route.further_bag
      prepaid: booking.prepaid_on is not None and booking.departure - booking.prepaid_on >= 2
      bag_fees: round(list_price * 0.75, 2) if prepaid else list_price
  Weight and size:
    text: >
      Round each weight down to the whole kilogram. The limit is the cabin's, or 32 kg for a Gold member.
      A piece up to 5 kg over the limit pays overweight_low, and a heavier one overweight_high.
      A suitcase whose length, width and height add up to more than 158 cm pays the oversize fee, and twice that above 203 cm.
      Sports equipment pays no oversize fee. A piece both overweight and oversize pays only the larger charge.
    steps:
      limit: 32 if tier == "gold" else cabin.limit_kg
      sizes: '[b.length_cm + b.width_cm + b.height_cm for b in bag]'
      weight_fees: '[0 if floor(b.weight_kg) <= limit else route.overweight_low if floor(b.weight_kg) <= limit + 5 else route.overweight_high for b in bag]'
      size_fees: '[0 if bag[i].type != "suitcase" or sizes[i] <= 158 else route.oversize if sizes[i] <= 203 else 2 * route.oversize for i in range(len(bag))]'
      surcharges: sum(max(weight_fees[i], size_fees[i]) for i in range(len(bag)))
    mistakes:
      charges-both:
        summary: Charges both overweight and oversize on one piece
        steps:
          surcharges: sum(weight_fees) + sum(size_fees)
  Sports:
    text: >
      Skis and golf bags each pay the sports fee, and a bicycle one and a half times that. One set of skis is free
      on departures from 1 December to 31 March. The total is the bag fees, the surcharges and the sports fees.
    steps:
      winter: booking.departure.month in (12, 1, 2, 3)
      free_skis: winter and any(b.type == "skis" for b in bag)
      sports_fees: sum(route.sports * (1.5 if b.type == "bicycle" else 1) for b in bag if b.type != "suitcase") - (route.sports if free_skis else 0)
      total: bag_fees + surcharges + sports_fees
  Refusals:
    text: >
      Give the first reason that applies. Ask for a missing weight (WEIGHT_MISSING). Refuse a piece over 45 kg after rounding down,
      or over 300 cm in all (CARGO_ONLY). Refuse a bicycle that is not registered (BICYCLE_NOT_REGISTERED).
      Ask for proof of status if the loyalty card expired before departure (CARD_EXPIRED).
    blockers:
      WEIGHT_MISSING: any(b.weight_kg is None for b in bag)
      CARGO_ONLY: any(floor(b.weight_kg) > 45 for b in bag) or max(sizes) > 300
      BICYCLE_NOT_REGISTERED: any(b.type == "bicycle" and not b.registered for b in bag)
      CARD_EXPIRED: loyalty_card and loyalty_card.expires < booking.departure

answer:
  free_bags: integer
  bag_fees: money
  surcharges: money
  sports_fees: money
  total: money

scenarios:
  heavy-and-large:
    title: A suitcase both overweight and oversize
    where: any(b.type == "suitcase" and b.weight_kg >= limit + 1 and b.length_cm + b.width_cm + b.height_cm > 158 for b in bag)
    exposes: charges-both
  last-prepayment-day:
    title: Three extra suitcases, prepaid on the last day
    where: [extra == 3, booking.departure - booking.prepaid_on == 2]
    twin: booking.prepaid_on

examples:
  - references:
      europe: {first_bag: 40.10, further_bag: 60, overweight_low: 50, overweight_high: 100, oversize: 80, sports: 55}
    documents:
      booking: {route: europe, cabin: economy, fare: light, departure: 2026-06-10, prepaid_on: 2026-06-08}
      bag:
        - {type: suitcase, weight_kg: 23.9, length_cm: 78, width_cm: 50, height_cm: 30}
        - {type: suitcase, weight_kg: 28, length_cm: 79, width_cm: 50, height_cm: 30}
    expect: {free_bags: 0, bag_fees: 75.08, surcharges: 80, sports_fees: 0, total: 155.08}
  - references:
      domestic: {first_bag: 30, further_bag: 50, overweight_low: 40, overweight_high: 90, oversize: 60, sports: 45}
    documents:
      booking: {route: domestic, cabin: economy, fare: flex, departure: 2026-03-31}
      loyalty_card: {tier: gold, expires: 2026-03-31}
      bag:
        - {type: skis, weight_kg: 10, length_cm: 180, width_cm: 30, height_cm: 20}
        - {type: skis, weight_kg: 12, length_cm: 180, width_cm: 30, height_cm: 20}
        - {type: bicycle, weight_kg: 33, length_cm: 150, width_cm: 80, height_cm: 25, registered: true}
    expect: {free_bags: 3, bag_fees: 0, surcharges: 40, sports_fees: 112.50, total: 152.50}
  - documents:
      booking: {route: europe, cabin: business, fare: flex, departure: 2026-06-10}
      bag: [{type: suitcase, weight_kg: 46, length_cm: 70, width_cm: 50, height_cm: 30}]
    expect: CARGO_ONLY
