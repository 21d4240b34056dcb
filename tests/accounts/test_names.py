import pytest
from allauth.account.adapter import get_adapter
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from hypothesis import given
from hypothesis import strategies as st

from accounts import names
from accounts.models import User
from accounts.selectors.friends import find_players
from tests.support.people import new_user

SAME = [
    ("Ahmad", "aHMAD"),
    ("أحمد", "احمد"),
    ("إيمان", "آيمان"),
    ("أحمد", "أحـــمد"),
    ("أحمد", "أَحْمَد"),
    ("أحمد", "\ufe83\ufea3\ufee4\ufeaa"),
    ("علي", "على"),
    ("علي", "علی"),
    ("كريم", "کریم"),
    ("فاطمة", "فاطمه"),
    ("عبد الله", "عبدالله"),
    ("سعد7", "سعد٧"),
    ("سعد7", "سعد۷"),
    ("sara", "sa\u200dra\u200f"),
    ("sara", "sa\u034fra\ufe0f"),
    ("sara", "ｓａｒａ"),
    ("Zoe", "Zoé"),
]


@pytest.mark.django_db
@pytest.mark.parametrize(("first", "second"), SAME)
def test_the_database_takes_only_one_of_two_names_that_only_look_different(first, second):
    user = User.objects.create_user(first)
    assert User.objects.named(second).get() == user
    with pytest.raises(IntegrityError):
        User(username=second).save()


@pytest.mark.parametrize(("first", "second"), [("حسن", "حسين"), ("سعد", "سعود"), ("sara", "sarah"), ("ali1", "ali2")])
def test_different_names_stay_different(first, second):
    assert names.fold(first) != names.fold(second)


@pytest.mark.parametrize(
    "name",
    ["مي", "أبو خالد", "بوتركي", "ضيدان", "Abbott", "badminton", "Mody", "ملك الجاكارو", "q8_boy-7", "José", "مُحَمَّد"],
)
def test_ordinary_names_are_welcome(name):
    names.validate(name)


GULF_NAMES = """ضيف الله, ضيف الله العتيبي, محمد بن ضيف, نظام, نظام الدين, سهيل, سهيل المزروعي, مرزم, فرقد, ثريا, رسمي,
    رسمية, رسمي الحربي, مشرف الشهري, خالد المشرف, فهد آل مشرف, أشرف, سعد الأشراف, مديرس, دعيج, داعم, بوطلال, بو تركي,
    بوثامر, أم سهيل, سهل, سهل العنزي, عامر, مضاوي, موضي, مشعل, مشاري, عبد الإله, جابر الصباح, حمد آل ثاني, شيخة,
    نورة الدوسري, لولوة, فريج, Suhail, Mirzam, Farqad, Nizam, Daifallah, Musharraf, Rasmi, Modhi, Hamod, Mahmod,
    Bo Turki, Botalal, BuTalal, Mustaffa, Adnan, Al Hammadi, Khalid Official, Bader_q8"""


def test_real_gulf_names_can_sign_up(db):
    def is_refused(name):
        try:
            get_adapter().clean_username(name)
        except ValidationError:
            return True
        return False

    assert list(filter(is_refused, GULF_NAMES.split(","))) == []


@pytest.mark.parametrize(
    "name",
    [
        *[
            "admin",
            "ADMIN_1",
            "a.d.m.i.n",
            "adm1n",
            "TheAdmin",
            "SaraModerator",
            "Jackaroo",
            "jackarooteam",
            "Easy Bot",
        ],
        *["المشرف", "مشـرف ٢", "الإدارة", "فريق جاكارو", "الدعم الفني", "بوت سهل", "guest-0a1b", "لاعب سابق"],
        *["المشرف خالد", "مشرف الموقع", "المشرف العام", "مدير الموقع", "النظام", "ضيف 12", "الحساب الرسمي"],
        *["System", "Sara Jackaroo Official", "خالد مشرف جاكارو", "Mod Khalid", "أدمن فهد"],
    ],
)
def test_names_that_pose_as_staff_or_bots_are_refused(name):
    with pytest.raises(ValidationError) as refusal:
        names.validate(name)
    assert refusal.value.code == "reserved"


@pytest.mark.parametrize(
    "name",
    [
        "a",
        "ـــ",
        "x" * 31,
        "12345",
        "..",
        "<b>hi",
        "a/b",
        "a@b.c",
        "sаra",
        "😀😀",
        "a\u0301\u0301\u0301b",
        "\u064eab",
        "ab\u3164",
    ],
)
def test_what_is_not_a_name_is_refused(name):
    with pytest.raises(ValidationError):
        names.validate(name)


@given(st.text(st.characters(max_codepoint=0x6FF) | st.sampled_from("\u200d\u200f\ufe83\ufdf2ｓ"), max_size=12))
def test_tidying_a_name_never_makes_it_another(text):
    assert names.fold(names.tidy(text)) == names.fold(text)


@pytest.mark.parametrize(
    ("name", "typed"),
    [("رؤوف", "رءوف"), ("رءوف", "رؤوف"), ("مسؤول", "مسئول"), ("عبد الرؤوف", "@الرءو"), ("a.b", "A.B")],
)
def test_search_finds_a_name_whichever_letter_carries_its_hamza(db, name, typed):
    user, viewer = new_user(name), new_user("Salem")
    new_user("axb")
    assert find_players(typed, viewer_id=viewer.pk) == [user]
