# What a room can hold; `catalogue.Kind` explains the keys. A mesh is LIBRARY/ID in Sweet Home 3D's furniture
# libraries, stretched to `size_m` (depth, width, height).

# Furniture
fridge:
  label: refrigerator
  handle: [0.52, 0.0, 0.6]
  models:
    - {mesh: BlendSwap-CC-0/largeFridge, size_m: [0.75, 0.85, 1.84]}
    - {mesh: BlendSwap-CC-0/refrigerator, size_m: [0.76, 0.8, 1.72]}
    - {mesh: KatorLegaz/fridge, size_m: [0.62, 0.62, 1.55], handle: [0.52, -0.42, 0.66]}
cabinet:
  surface: true
  models:
    - {mesh: BlendSwap-CC-0/lowerCabinet, size_m: [0.61, 0.6, 0.88]}
    - {mesh: BlendSwap-CC-0/drawersCabinet, size_m: [0.61, 0.6, 0.88]}
wide cabinet:
  surface: true
  models:
    - {mesh: BlendSwap-CC-BY/kitchenLowerCabinet, size_m: [0.61, 0.98, 0.88]}
sink:
  models:
    - {mesh: BlendSwap-CC-0/sinkCabinet, size_m: [0.612, 0.6, 1.212], top_m: 0.88}
    - {mesh: BlendSwap-CC-BY/kitchenSink, size_m: [0.616, 0.976, 0.976], top_m: 0.88}
wall cabinet:
  models:
    - {mesh: BlendSwap-CC-0/upperCabinet, size_m: [0.34, 0.6, 0.72]}
    - {mesh: BlendSwap-CC-BY/kitchenUpperCabinet, size_m: [0.32, 0.98, 0.72]}
stove:
  label: oven
  handle: [0.52, 0.0, 0.85]
  models:
    - {mesh: BlendSwap-CC-BY/largeStove, size_m: [0.63, 0.9, 0.87]}
    - {mesh: KatorLegaz/propane-stove, size_m: [0.62, 0.62, 0.88]}
table:
  label: dining table
  shape: table
  surface: true
  models:
    - {mesh: BlendSwap-CC-BY/table, size_m: [0.934, 1.443, 0.724]}
    - {mesh: Scopia/table4, size_m: [0.9, 1.4, 0.75]}
    - {mesh: Scopia/black_table, size_m: [0.85, 1.5, 0.75]}
    - {mesh: Scopia/wooden_table_office, size_m: [0.804, 1.511, 0.775]}
    - {mesh: BlendSwap-CC-0/table, size_m: [0.85, 1.6, 0.74]}
coffee table:
  label: table
  shape: table
  surface: true
  models:
    - {mesh: BlendSwap-CC-BY/coffeeTable, size_m: [0.6, 1.1, 0.45]}
    - {mesh: Scopia/coffee-table2, size_m: [0.51, 1.24, 0.47]}
    - {mesh: Scopia/table4, size_m: [0.55, 1.0, 0.46]}
side table:
  label: table
  surface: true
  models:
    - {mesh: BlendSwap-CC-BY/bedsideTable, size_m: [0.42, 0.48, 0.54]}
    - {mesh: BlendSwap-CC-0/bedsideTable2, size_m: [0.45, 0.46, 0.52]}
sideboard:
  surface: true
  models:
    - {mesh: BlendSwap-CC-BY/chest, size_m: [0.536, 1.435, 0.82]}
    - {mesh: BlendSwap-CC-BY/dresserWithDrawers, size_m: [0.519, 1.605, 0.81]}
tv stand:
  models:
    - {mesh: BlendSwap-CC-BY/tvStand, size_m: [0.465, 1.351, 0.526]}
bookcase:
  models:
    - {mesh: KatorLegaz/full-bookcase, size_m: [0.35, 0.9, 2.0]}
    - {mesh: BlendSwap-CC-0/bookcase, size_m: [0.365, 0.919, 1.472]}
    - {mesh: BlendSwap-CC-BY/bookcase, size_m: [0.33, 1.3, 1.86]}
chair:
  label: chair
  shape: seat
  solid: false
  models:
    - {mesh: BlendSwap-CC-0/chair2, size_m: [0.489, 0.403, 0.868], top_m: 0.44}
    - {mesh: BlendSwap-CC-BY/chair3, size_m: [0.504, 0.433, 0.906], top_m: 0.47}
    - {mesh: BlendSwap-CC-BY/kitchenChair, size_m: [0.44, 0.43, 0.91], top_m: 0.46}
    - {mesh: BlendSwap-CC-BY/chairWithCushion, size_m: [0.446, 0.423, 0.911], top_m: 0.46}
    - {mesh: Scopia/white_kitchen_chair, size_m: [0.469, 0.427, 0.86], top_m: 0.45}
    - {mesh: BlendSwap-CC-0/oakChair, size_m: [0.52, 0.45, 1.04], top_m: 0.45}
couch:
  label: couch
  shape: seat
  models:
    - {mesh: BlendSwap-CC-0/sofa2, size_m: [0.747, 1.669, 0.848], top_m: 0.44}
    - {mesh: BlendSwap-CC-BY/sofa3, size_m: [0.769, 2.042, 0.8], top_m: 0.43}
    - {mesh: BlendSwap-CC-BY/couch3, size_m: [0.909, 2.01, 0.843], top_m: 0.43}
    - {mesh: Scopia/clear_sofa, size_m: [0.759, 1.939, 0.8], top_m: 0.46}
    - {mesh: Scopia/leather_sofa, size_m: [0.903, 1.925, 1.001], top_m: 0.44}
    - {mesh: Scopia/burlap_sofa, size_m: [0.9, 1.7, 0.797], top_m: 0.41}
armchair:
  label: chair
  shape: seat
  models:
    - {mesh: BlendSwap-CC-0/armchair2, size_m: [0.833, 0.953, 0.783], top_m: 0.4}
    - {mesh: BlendSwap-CC-0/modernArmchair, size_m: [0.849, 0.773, 0.865], top_m: 0.38}
wheelchair:
  label: wheelchair
  shape: seat
  solid: false
  models:
    - {mesh: BlendSwap-CC-BY/wheelchair, size_m: [0.9, 0.64, 0.95], top_m: 0.44}
tv:
  label: tv
  models:
    - {mesh: BlendSwap-CC-0/led_tv, size_m: [0.16, 0.95, 0.62]}
    - {mesh: Scopia/tv, size_m: [0.25, 0.72, 0.6]}
door:
  label: door
  handle: [0.7, 0.36, 0.48]
  models:
    - {mesh: Scopia/door, size_m: [0.1, 0.96, 2.1], handle: [0.6, -0.33, 0.48]}
    - {mesh: Scopia/puerta, size_m: [0.1, 0.87, 2.1]}
light switch:
  label: light switch
  handle: [1.5, 0.0, 0.5]
  models:
    - {mesh: Scopia/rounded-switch, size_m: [0.015, 0.085, 0.085]}
    - {mesh: Scopia/switch-whites, size_m: [0.015, 0.085, 0.085]}
window:
  solid: false
  models:
    - {mesh: KatorLegaz/window-01, size_m: [0.06, 0.8, 1.2]}
rug:
  colour: [0.5, 0.25, 0.2]
  tinted: true
  solid: false
  models:
    - {mesh: KatorLegaz/oriental-rug, size_m: [1.5, 2.1, 0.006]}
plant:
  label: potted plant
  shape: round
  solid: false
  models:
    - {mesh: BlendSwap-CC-0/plant, size_m: [0.55, 0.55, 1.1]}
    - {mesh: BlendSwap-CC-0/decorativePlant, size_m: [0.5, 0.5, 1.0]}
bin:
  label: bin
  shape: round
  models:
    - {mesh: BlendSwap-CC-0/dustbin, size_m: [0.3, 0.3, 0.45]}

# Appliances
microwave:
  label: microwave
  handle: [0.55, 0.38, 0.5]
  models:
    - {mesh: BlendSwap-CC-BY/microwave, size_m: [0.34, 0.46, 0.28]}
toaster:
  label: toaster
  handle: [0.0, 0.3, 1.0]
  models:
    - {mesh: Scopia/toaster, size_m: [0.155, 0.27, 0.174]}
coffee machine:
  label: coffee machine
  handle: [0.4, 0.0, 0.9]
  models:
    - {mesh: KatorLegaz/coffee-maker, size_m: [0.287, 0.186, 0.3]}
    - {mesh: BlendSwap-CC-0/coffeeBrewer, size_m: [0.3, 0.13, 0.27]}
juicer:
  label: juicer
  shape: round
  handle: [0.0, 0.0, 1.1]
  models:
    - {mesh: Scopia/squeezer, size_m: [0.16, 0.18, 0.11]}
pot:
  label: pot
  shape: round
  models:
    - {mesh: BlendSwap-CC-BY/largePan, size_m: [0.22, 0.27, 0.2]}
pan:
  label: pan
  shape: round
  models:
    - {mesh: KatorLegaz/bowl, size_m: [0.24, 0.3, 0.07]}
board:
  label: chopping board
  models:
    - {mesh: BlendSwap-CC-BY/choppingBoard, size_m: [0.24, 0.36, 0.025]}
laptop:
  label: laptop
  shape: seat
  handle: [0.3, 0.0, 0.2]
  models:
    - {mesh: BlendSwap-CC-BY/laptop, size_m: [0.27, 0.34, 0.23], top_m: 0.02}
    - {mesh: KatorLegaz/apple-ibook-2001, size_m: [0.272, 0.285, 0.229], top_m: 0.025}

# Things for the hand
cup:
  label: cup
  shape: round
  grip: side
  tinted: true
  models:
    - {mesh: KatorLegaz/coffee-mug, size_m: [0.11, 0.08, 0.1]}
    - {mesh: BlendSwap-CC-BY/coffee_cup, size_m: [0.085, 0.085, 0.13]}
    - {mesh: BlendSwap-CC-0/plasticCup, size_m: [0.079, 0.079, 0.1]}
    - {mesh: KatorLegaz/12-oz-glass, size_m: [0.07, 0.07, 0.097]}
bottle:
  label: bottle
  shape: round
  grip: side
  models:
    - {mesh: BlendSwap-CC-BY/beer_bottle, size_m: [0.06, 0.06, 0.23]}
    - {mesh: Scopia/wine_bottle, size_m: [0.078, 0.078, 0.3]}
    - {mesh: KatorLegaz/red-wine-bottle-01, size_m: [0.085, 0.085, 0.3]}
    - {mesh: BlendSwap-CC-0/yogurtBottle, size_m: [0.068, 0.068, 0.212]}
carton:
  label: box
  grip: side
  models:
    - {mesh: BlendSwap-CC-0/tetrapak, size_m: [0.08, 0.08, 0.22]}
    - {mesh: Scopia/medicoscopia_box, size_m: [0.07, 0.19, 0.27]}
medicine:
  label: medicine box
  grip: side
  models:
    - {mesh: Scopia/medicoscopia_box, size_m: [0.045, 0.1, 0.07]}
pill bottle:
  label: bottle
  shape: round
  grip: side
  models:
    - {mesh: Scopia/medicoscopia_bottle, size_m: [0.05, 0.05, 0.1]}
    - {mesh: Scopia/medicoscopia_bottle2, size_m: [0.05, 0.05, 0.11]}
kettle:
  label: kettle
  shape: round
  grip: top
  models:
    - {mesh: BlendSwap-CC-BY/boiler, size_m: [0.162, 0.179, 0.2]}
bowl:
  label: bowl
  shape: round
  grip: edge
  tinted: true
  models:
    - {mesh: Scopia/bowl, size_m: [0.16, 0.16, 0.07]}
    - {mesh: Scopia/bowlWithSalad, size_m: [0.19, 0.19, 0.09]}
plate:
  label: plate
  shape: round
  grip: edge
  models:
    - {mesh: KatorLegaz/bread-plate, size_m: [0.22, 0.22, 0.02]}
apple:
  label: apple
  shape: round
  grip: top
  colour: [0.7, 0.1, 0.08]
  models:
    - {mesh: ball, size_m: [0.08, 0.08, 0.075]}
orange:
  label: orange
  shape: round
  grip: top
  colour: [1.0, 0.5, 0.05]
  models:
    - {mesh: ball, size_m: [0.08, 0.08, 0.08]}
sandwich:
  label: sandwich
  shape: round
  grip: top
  models:
    - {mesh: BlendSwap-CC-BY/hamburger, size_m: [0.11, 0.11, 0.07]}
bread:
  label: bread
  shape: round
  grip: top
  models:
    - {mesh: BlendSwap-CC-0/bread, size_m: [0.12, 0.18, 0.07]}
meat:
  label: meat
  shape: round
  grip: top
  models:
    - {mesh: Scopia/steak, size_m: [0.1, 0.16, 0.025]}
knife:
  label: knife
  grip: handle
  models:
    - {mesh: BlendSwap-CC-BY/kitchenKnife, size_m: [0.263, 0.035, 0.021]}
spoon:
  label: spoon
  grip: handle
  models:
    - {mesh: BlendSwap-CC-BY/spoon, size_m: [0.18, 0.04, 0.015]}
fork:
  label: fork
  grip: handle
  models:
    - {mesh: BlendSwap-CC-BY/fork, size_m: [0.18, 0.03, 0.015]}
phone:
  label: cell phone
  grip: top
  models:
    - {mesh: BlendSwap-CC-0/iphone, size_m: [0.145, 0.072, 0.01]}
    - {mesh: BlendSwap-CC-BY/mobile, size_m: [0.13, 0.06, 0.012]}
remote:
  label: remote
  grip: handle
  models:
    - {mesh: Scopia/tv-remote-control, size_m: [0.18, 0.05, 0.02]}
book:
  label: book
  grip: edge
  models:
    - {mesh: BlendSwap-CC-BY/book, size_m: [0.2, 0.3, 0.025]}
    - {mesh: KatorLegaz/newspaper, size_m: [0.241, 0.268, 0.02]}
tablet:
  label: tablet
  grip: edge
  models:
    - {mesh: Scopia/tablet, size_m: [0.24, 0.17, 0.008]}
cloth:
  label: cloth
  grip: top
  models:
    - {mesh: Scopia/com_bath3_toalla, size_m: [0.116, 0.179, 0.034]}
glasses:
  label: glasses
  shape: round
  grip: top
  models:
    - {mesh: Scopia/glasses, size_m: [0.144, 0.15, 0.028]}
keys:
  label: keys
  grip: top
  models:
    - {mesh: Scopia/keys, size_m: [0.08, 0.08, 0.02]}
teddy bear:
  label: teddy bear
  shape: round
  grip: top
  models:
    - {mesh: BlendSwap-CC-0/teddyBear, size_m: [0.16, 0.23, 0.23]}
handbag:
  label: handbag
  grip: top
  models:
    - {mesh: BlendSwap-CC-0/handbag, size_m: [0.124, 0.261, 0.194]}

# Ornaments
vase:
  label: vase
  shape: round
  tinted: true
  models:
    - {mesh: Scopia/vase1, size_m: [0.13, 0.13, 0.2]}
    - {mesh: Scopia/jar, size_m: [0.15, 0.15, 0.26]}
house plant:
  label: potted plant
  shape: round
  solid: false
  models:
    - {mesh: BlendSwap-CC-0/littlePlant, size_m: [0.22, 0.22, 0.2]}
fruit bowl:
  label: bowl
  shape: round
  models:
    - {mesh: Scopia/bowlWithFruits, size_m: [0.26, 0.27, 0.12]}
    - {mesh: Scopia/apples, size_m: [0.22, 0.22, 0.14]}
lamp:
  label: lamp
  shape: round
  models:
    - {mesh: Scopia/little_lamp1, size_m: [0.24, 0.24, 0.36]}
