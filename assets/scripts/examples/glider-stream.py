# Builds a stream of gliders in a new layer, with the count and the period that you ask for.
import golly as g
from glife import pattern, rule


def ask(prompt: str, initial: int, least: int) -> int:
    answer = g.getstring(prompt, str(initial), "Glider stream").strip()
    if not answer.isdecimal() or int(answer) < least:
        g.exit(f"Expected a whole number of at least {least}, not {answer!r}.")
    return int(answer)


count = ask("How many gliders?", 20, least=1)
# Gliders that are closer than 14 generations collide.
period = ask("How many generations apart?", 30, least=14)

g.addlayer()
rule("B3/S23")
glider = pattern("bo$2bo$3o!")
phases = [glider[generations] for generations in range(4)]
stream = pattern()
for index in range(count):
    # A glider moves one cell diagonally in four generations.
    distance, phase = divmod(index * period, 4)
    stream += phases[phase](distance, distance)
stream.display(f"p{period} glider stream")
