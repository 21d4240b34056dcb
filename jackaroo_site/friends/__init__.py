"""The part of friends that needs tables too: who is playing, who was met at one, and invitations."""
