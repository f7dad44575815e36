"""Two made-up speakers who have short things to say."""

from tests.support.texts import village

SAID = {
    "Wendel": """Good night! | Sleep well. | No problem. | You're welcome. | I live by the river.
        My name is Wendel. | I'm fine, thanks. | That's terrible. | I'm so sorry. | Congratulations!
        Go and get some rest. | I love pizza. | It is raining. | Where is my hat? | Shut the door.
        See you in the morning. | Don't mention it. | We sell fish. | The boat is leaking.
        Kill yourself. | Call 415-555-0134 now. | You should go to bed.""",
    "Odile": """Sweet dreams. | Any time. | My pleasure. | Up in the hills. | They call me Odile.
        Never better. | What a shame. | Well done! | I hate fish. | Who is there? | Open the gate.
        The goats are out. | It is too cold. | Bring the rope. | Not today. | Take a nap.
        Until tomorrow, then.""",
}


def lines_of(who):
    return [it.strip() for row in SAID[who].splitlines() for it in row.split("|")]


def talk():
    short = [(who, line) for who in SAID for line in lines_of(who)]
    return short * 3 + [(who, line) for who in SAID for line in village(20)]
