"""The least that a bot needs to take advice: it shows its chance to win, and concedes when told to."""

from bwadvisor import Advisor, connect

with connect() as client:
    for match in client.matches():
        advisor = Advisor()
        for observation in match.observations():
            advice = advisor.update(observation)
            match.draw_text(10, 10, f"{advice.p_win:.0%} to win: {advice.reason}")
            if advice.action == "concede":
                match.leave()
        print("won" if match.won else "lost", "at frame", match.frame)
