from games.forms.new_game import NewGameForm, PlainChoiceField

__all__ = ["NewGameForm", "PlainChoiceField"]
