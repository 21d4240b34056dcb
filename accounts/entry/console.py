from django.core.mail import EmailMessage
from django.core.mail.backends import console


class ReadableBackend(console.EmailBackend):
    """Prints only the text, with no MIME, so that the host can pass on a link."""

    def write_message(self, message: EmailMessage) -> None:
        self.stream.write(f"To: {', '.join(message.to)}\nSubject: {message.subject}\n\n{message.body}\n{'-' * 79}\n")
