from games.forms.new_game import NewGameForm

__all__ = ["NewGameForm"]
