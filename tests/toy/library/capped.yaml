title: A fee at its cap
rulebook: library
expect: calculate
exposes: uncapped
