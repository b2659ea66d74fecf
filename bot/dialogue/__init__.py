"""(state, message, now) -> (state, Answer). `turn.take_turn` is the way in."""
