"""What WhatsApp's lines look like, and what in them nobody typed."""

import re

from training.corpus.formats import markup, stamps
from training.corpus.formats.descriptions import Folder, Log

_QUOTES = '"“”„«»'
# A notice may quote a group's name that has a colon in it, so a speaker's quotes must be closed.
_SPEAKER = rf"(?:[^:{_QUOTES}\n]{{1,60}}+|[{_QUOTES}][^:{_QUOTES}\n]*+[{_QUOTES}]){{1,5}}"
_HALF_OF_DAY = r"[^\d\]:\n-]{0,16}?"
_ENTRY = (
    rf"[\u200e\u200f]*(?:\[\u200f?{stamps.DATE_AND_TIME}{_HALF_OF_DAY}\](?: -)?"  # iOS
    rf"|{stamps.DATE_AND_TIME}{_HALF_OF_DAY}(?: [-–]|:))"  # Android, and iOS long ago
    rf"\s(?:(?P<speaker>{_SPEAKER}):(?: |$))?"
)

# iOS puts a left-to-right mark before its own words. Android has no sign but the words.
_NOTICES = """
    This message was deleted | You deleted this message | Waiting for this message.* | null
    Missed (?:group )?(?:voice|video) call | [Ll]ive location shared | (?:POLL|EVENT):\\s(?s:.*)
    (?:image|video|audio|sticker|GIF|document|Contact card) omitted | \\[Forwarded\\](?s:.*)
    Diese Nachricht wurde gelöscht | Du hast diese Nachricht gelöscht | Verpasster \\w+anruf
    Se eliminó este mensaje | Eliminaste este mensaje | Este mensaje fue eliminado
    (?:Llamada(?: de voz)?|Videollamada|Chamada de \\w+|Ligação de \\w+) perdida
    Ce message a été supprimé | Vous avez supprimé ce message | Appel \\w+ manqué
    Mensagem apagada | (?:Essa|Esta) mensagem foi apagada | (?:Você apagou|Apagou) es[st]a mensagem
    Questo messaggio è stato eliminato | Hai eliminato questo messaggio | Chiamata vocale persa
    Dit bericht is verwijderd | (?:U|Je) hebt dit bericht verwijderd | Gemiste \\w+oproep
    (?:Это сообщение было|Данное сообщение) удалено | Вы удалили (?:данное|это) сообщение
    Bu mesaj silindi | Bu mesajı sildiniz | Pesan ini (?:telah )?dihapus | Anda menghapus pesan ini
    Ta wiadomość została usunięta | このメッセージは削除されました | 此訊息已刪除 | 这条消息已被删除
    삭제된 메시지입니다 | تم حذف هذه الرسالة | \\w++: https://maps\\.google\\.com/\\S+
    Live-Standort (?:wird )?geteilt | (?:Ubicación|Localização) e[nm] (?:tiempo|tempo) real \\w+
    (?:Localisation|Position) en direct partagée | Posizione in tempo reale condivisa
    Live-?locatie gedeeld | Lokasi terkini dibagikan | Canlı konum paylaşıldı
    (?:UMFRAGE|ENCUESTA|SONDAGE|ENQUETE|SONDAGGIO|PEILING):\\s(?s:.*)
"""
_ANY_NOTICE = "|".join(re.split(r" \| |\n +", _NOTICES.strip()))
_NOTICE = re.compile(rf"\u200f?(?:{_ANY_NOTICE})[.。]?|\u200e(?s:.*)")
_MEDIA = "jpe?g|png|gif|webp|mp[34]|m4a|mov|opus|ogg|aac"
_FILE = rf".{{1,120}}\.(?i:{_MEDIA}|vcf|pdf|docx?|xlsx?|pptx?|txt|csv|zip|epub|apk)"
_ATTACHMENT = re.compile(
    rf"\u200e?({_FILE}) \([^()\n]+\)(?:\n\1)?$|{_FILE}(?: •.*)? \u200e.*", re.MULTILINE
)
_TAG = re.compile(  # <Media omitted>, <This message was edited>
    r"(?:^| )[\u200e\u200f]?<(?![a-z\d]*>|[\d\s/]|[^<>\n]*=)[^<>\n]{3,200}>$| \u200e[^\n]{1,40}$",
    re.MULTILINE,
)


def _written(text: str) -> str:
    """What the sender typed: nothing for a notice, and only the caption for a picture."""
    if ("(" in text or "\u200e" in text) and (attachment := _ATTACHMENT.match(text)):
        text = text[attachment.end() :]
    if _NOTICE.fullmatch(text):
        return ""
    if "<" in text or "\u200e" in text:
        text = _TAG.sub("", text)
    is_plain = text.isascii() and "> " not in text
    return text if is_plain else markup.without_quotes(markup.without_direction_marks(text))


FILES = (
    Folder(
        "WhatsApp",
        r"(_chat|[^/]*WhatsApp[^/]*)\.txt",
        attached=rb": (?:\xe2\x80[\x8e\x8f])?([^:\n]+?\.\w{2,5})(?:>| \()",
    ),
    Log("WhatsApp chat", _ENTRY, has_notices=True, unmark=_written),
)
