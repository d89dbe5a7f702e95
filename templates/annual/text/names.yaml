# Names for plain style. Given names come in pairs that look alike, and a namesake gets the other one.
given: [
  Adrian/Adriana, Alan/Allan, Alina/Alena, Amir/Amira, Anders/Andres, Ann/Anne, Arne/Arno, Bryn/Bryan,
  Carl/Karl, Carla/Carly, Dana/Dara, Daniel/Danielle, Dario/Daria, Denis/Denise, Elena/Helena, Elias/Ellis,
  Emil/Emile, Erik/Erika, Farid/Farida, Frances/Francis, Gene/Gena, Hana/Hanna, Ilse/Ilsa, Ivan/Iwan,
  Jon/John, Joan/Joana, Julian/Julien, Karim/Karin, Kiran/Kieran, Lara/Laura, Leon/Leona, Lucia/Lucie,
  Marc/Mark, Maria/Marta, Mika/Mira, Nadia/Nadja, Neil/Niel, Nora/Norah, Omar/Omer, Paul/Paula,
  Petra/Petar, Rafael/Raphael, Rene/Renee, Rohan/Rowan, Sara/Sarah, Simon/Simone, Stefan/Stephan,
  Tomas/Thomas, Vera/Vesna, Yusuf/Yosef,
]
family: [
  Abara, Achterberg, Aldana, Bakker, Balogun, Bellamy, Brandt, Calloway, Castell, Chaudhry, Corvin, Dacosta,
  Delacroix, Demir, Eklund, Ellery, Farrow, Ferreira, Galvan, Greaves, Haddad, Halloran, Hayashi, Ibarra,
  Imani, Jansky, Joshi, Kessler, Kovac, Lacroix, Lindqvist, Lomax, Madaki, Marchetti, Moreau, Nakagawa,
  Novak, Okafor, Orlov, Pereira, Prescott, Quill, Quintero, Rahimi, Redfern, Sandoval, Sato, Sorensen,
  Tanaka, Thorne, Ueda, Underhill, Varga, Voss, Wachira, Whitlock, Yilmaz, Yoon, Zamora, Zielinski,
]
