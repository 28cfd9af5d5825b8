"""The default human: a clothed person of any height, age, sex, weight and skin tone."""
