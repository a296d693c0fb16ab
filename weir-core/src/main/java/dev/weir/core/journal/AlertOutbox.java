package dev.weir.core.journal;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Keeps the alerts that are not sent yet, and what each channel has been told. */
public interface AlertOutbox {
  /** A message's text holds neither a value from the data nor a secret. */
  record Message(long number, String queuedAt, String text) {}

  /** Returns the memory that {@link #add} last left for a channel. */
  Optional<String> memory(String channel);

  /** Keeps both the messages and the memory, or neither. */
  void add(String channel, List<String> texts, String memory);

  /** Returns the unsent messages, the oldest first. */
  List<Message> pending(String channel);

  void remove(Message message);

  /** Forgets the other channels. */
  void retain(Set<String> channels);
}
