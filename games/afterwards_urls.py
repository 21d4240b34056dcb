"""What can be done with a match once it has ended."""

from django.urls import path

from games.views import review, verify

urlpatterns = [
    path("t/<str:code>/review.json", review.review, name="review"),
    path("t/<str:code>/try-again/", review.try_again, name="try_again"),
    path("t/<str:code>/verify/", verify.verify, name="verify"),
    path("verify/", verify.verify_file, name="verify_file"),
]
