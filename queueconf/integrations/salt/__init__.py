"""Salt: a pillar tree comes in as layers, and a bundle goes out with a state. See docs/presets.md."""
