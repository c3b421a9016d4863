from collections import Counter

from games.engine import replace
from games.kit import Kit


class GraveKit(Kit):
    def pieces(self, state):
        buried = state.treasure in state.yard.undug
        return Counter(treasure=int(buried or state.yard.winner is not None))

    def disguise(self, state, reader, random):
        if state.yard.winner is not None:
            return state
        known_empty = None if reader is None else state.clues[reader]
        treasure = random.choice([grave for grave in state.yard.undug if grave != known_empty])
        empty = [grave for grave in {*state.yard.undug, *state.clues} if grave != treasure]
        clues = tuple(
            clue if seat == reader else random.choice(empty)
            for seat, clue in enumerate(state.clues)
        )
        return replace(state, treasure=treasure, clues=clues)


KIT = GraveKit()
