"""A conversation: keep the brief, choose the question, word the reply."""

from modiste.store.conversations import UnknownConversationError
from modiste.stylist.chat import MAX_MESSAGES, Chat, Reply, Turn
from modiste.stylist.chips import ChatBrief, Chip

__all__ = ["MAX_MESSAGES", "Chat", "ChatBrief", "Chip", "Reply", "Turn", "UnknownConversationError"]
