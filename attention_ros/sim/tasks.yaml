# What people do; `tasks.Task` and `tasks.Gesture` explain the keys.

gestures:
  # With something in the hand
  sip: {at: mouth, offset_m: [0.01, 0, 0], touch: top, pitch: -50, seconds: [0.8, 2.0], eyes: away, repeats: 2}
  bite: {at: mouth, offset_m: [0.04, 0, -0.01], seconds: [0.6, 1.4], eyes: away, repeats: 2}
  spoon up: {at: mouth, offset_m: [0, 0, 0], touch: tip, yaw: 130, seconds: [0.5, 1.0], eyes: away}
  swallow: {at: mouth, offset_m: [0.05, 0, 0], pitch: -30, seconds: [0.4, 0.8], eyes: away}
  call: {at: mouth, offset_m: [-0.08, 0.095, 0.02], pitch: -70, roll: -90, seconds: [3, 7], eyes: away}
  unscrew: {at: neck, offset_m: [0.3, 0.03, -0.27], both_hands: true, shake_m: [0.01, 0.01, 0], hertz: 2}
  examine: {at: neck, offset_m: [0.33, 0.06, -0.18], pitch: -25, shake_m: [0.01, 0.02, 0.01], hertz: 0.5, seconds: [1.5, 4]}
  hold: {at: pelvis, offset_m: [0.3, 0.12, 0.24], seconds: [1.5, 4], eyes: away}
  read: {at: neck, offset_m: [0.34, 0, -0.24], pitch: -40, palm_down: -0.4, both_hands: true, seconds: [4, 8]}
  text: {at: neck, offset_m: [0.3, 0.02, -0.2], pitch: -40, palm_down: -0.7, both_hands: true, seconds: [3, 7]}
  scroll: {at: neck, offset_m: [0.3, 0.08, -0.2], pitch: -45, palm_down: -0.7, seconds: [3, 6]}
  zap: {at: neck, offset_m: [0.45, 0.14, -0.22], pitch: -12, palm_down: -0.5, seconds: [1.2, 3], eyes: away, repeats: 2}
  # With something in the hand, on something else
  pour: {at: target, offset_m: [0, 0.02, 0.06], touch: top, roll: 85, seconds: [1.2, 2.5]}
  cut: {at: target, offset_m: [0.04, 0, 0.02], touch: tip, pitch: 12, shake_m: [0.04, 0, 0.012], hertz: 1.8, seconds: [2, 4]}
  stir: {at: target, offset_m: [0, 0, -0.01], touch: tip, pitch: 45, shake_m: [0.03, 0.03, 0], hertz: 1.4, seconds: [2, 4]}
  scoop: {at: target, offset_m: [0, 0, -0.01], touch: tip, pitch: 30, shake_m: [0.02, 0.01, 0], seconds: [0.7, 1.2]}
  squeeze: {at: target, offset_m: [0, 0, 0.03], shake_m: [0.008, 0.008, 0], hertz: 2, seconds: [1.5, 3]}
  wipe: {at: target, offset_m: [0, 0, 0.015], shake_m: [0.06, 0.07, 0], hertz: 1.3, seconds: [2, 4]}
  # On something that stays where it is
  press: {at: target, palm_down: 0.8, shake_m: [0.008, 0, 0], hertz: 2, seconds: [0.5, 1.4]}
  pull: {at: target, shake_m: [0.012, 0, 0], hertz: 0.6, seconds: [1.2, 2.4]}
  type: {at: target, palm_down: 1, both_hands: true, shake_m: [0.01, 0.025, 0.008], hertz: 2.2, seconds: [4, 8]}

tasks:
  # The ten tasks of Nan et al. (2020)
  bake_bread:
    rooms: [kitchen]
    steps: [[take, bread], [put_by, bread, stove], [operate, stove, pull], [operate, stove, press]]
  cook_soup:
    rooms: [kitchen]
    stands_on: {pot: stove}
    steps: [[take, carton], [use, carton, pour, pot], [put, carton], [take, spoon], [use, spoon, stir, pot], [put, spoon]]
  cut_meat:
    rooms: [kitchen]
    steps: [[operate, fridge, pull], [take, meat], [put_on, meat, board], [take, knife], [use, knife, cut, meat], [put, knife]]
  fry_steak:
    rooms: [kitchen]
    stands_on: {pan: stove}
    steps: [[take, meat], [put_on, meat, pan], [operate, stove, press], [take, fork], [use, fork, stir, pan], [put, fork]]
  make_coffee:
    rooms: [kitchen]
    steps: [[take, cup], [put_by, cup, coffee machine], [operate, coffee machine, press], [take, cup], [use, cup, sip], [put, cup]]
  make_juice:
    rooms: [kitchen]
    steps: [[take, orange], [put_on, orange, board], [take, knife], [use, knife, cut, orange], [put, knife], [take, orange],
            [use, orange, squeeze, juicer], [put, orange]]
  make_sandwich:
    rooms: [kitchen]
    seated: 0.3
    steps: [[take, bread], [put_on, bread, plate], [take, knife], [use, knife, cut, bread], [put, knife], [take, meat],
            [put_on, meat, bread]]
  microwave_food:
    rooms: [kitchen]
    steps: [[take, bowl], [operate, microwave, pull], [put_by, bowl, microwave], [operate, microwave, press]]
  pour_coke:
    rooms: [kitchen]
    steps: [[operate, fridge, pull], [take, bottle], [use, bottle, unscrew], [use, bottle, pour, cup], [put, bottle]]
  turn_on_light:
    steps: [[operate, light switch, press]]

  # Care
  drink:
    weight: 4
    seated: 0.55
    roles: {drink: [cup, cup, bottle]}
    steps: [[take, drink], [use, drink, [sip, sip, hold]], [use, drink, sip], [put, drink]]
  fetch_drink:
    rooms: [kitchen]
    weight: 1.5
    roles: {drink: [cup, bottle]}
    steps: [[operate, fridge, pull], [take, drink], [use, drink, sip], [put, drink]]
  pour_drink:
    seated: 0.4
    roles: {source: [kettle, bottle, carton]}
    steps: [[take, source], [use, source, pour, cup], [put, source], [take, cup], [use, cup, sip], [put, cup]]
  eat:
    weight: 1.5
    seated: 0.9
    roles: {cutlery: [spoon, fork], dish: [bowl, plate]}
    steps: [[take, cutlery], [use, cutlery, scoop, dish], [use, cutlery, spoon up], [use, cutlery, scoop, dish],
            [use, cutlery, spoon up], [put, cutlery]]
  snack:
    weight: 2
    seated: 0.6
    roles: {food: [apple, sandwich, bread, orange]}
    steps: [[take, food], [use, food, bite], [use, food, [hold, bite, examine]], [put, food]]
  take_medicine:
    weight: 2
    seated: 0.6
    roles: {pills: [medicine, pill bottle]}
    steps: [[take, pills], [use, pills, unscrew], [use, pills, [swallow, examine]], [put, pills], [take, cup], [use, cup, sip],
            [put, cup]]
  read:
    weight: 2.5
    seated: 0.7
    roles: {reading: [book, book, tablet]}
    steps: [[take, reading], [use, reading, read], [put, reading]]
  use_phone:
    weight: 3
    seated: 0.6
    steps: [[take, phone], [use, phone, [text, scroll]], [use, phone, [call, call, hold, scroll]], [put, phone]]
  use_laptop:
    weight: 2
    seated: 0.9
    steps: [[operate, laptop, type]]
  use_remote:
    rooms: [living room]
    weight: 1.5
    seated: 0.8
    steps: [[take, remote], [use, remote, zap], [use, remote, [hold, examine]], [put, remote]]
  use_door:
    weight: 1.5
    steps: [[operate, door, pull]]
  open_fridge:
    rooms: [kitchen]
    weight: 1.5
    steps: [[operate, fridge, pull]]
  clean:
    seated: 0.3
    roles: {dirty: [board, plate]}
    steps: [[take, cloth], [use, cloth, wipe, dirty], [put, cloth]]
  tidy:
    weight: 3
    seated: 0.3
    roles:
      first: [carton, bowl, plate, teddy bear, handbag, book]
      second: [glasses, keys, cloth, cup, bottle, carton]
    steps: [[take, first], [use, first, [examine, hold]], [put_away, first], [take, second], [put_away, second]]

  # Nothing is attended
  idle:
    weight: 2
    seated: 0.5
    steps: [[idle], [idle], [idle]]
  pass_fridge:
    rooms: [kitchen]
    weight: 0.7
    steps: [[pass_by, fridge], [wait]]
