package dev.weir.lake.catalog;

import dev.weir.core.journal.AlertOutbox;
import dev.weir.lake.catalog.database.CatalogDatabase;
import dev.weir.lake.catalog.database.Lease;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Stores what each alert channel has been told, and the messages that are still to be sent. */
public record CatalogOutbox(CatalogDatabase database, Lease lease) implements AlertOutbox {

  @Override
  public Optional<String> memory(String channel) {
    return database.text("SELECT memory FROM weir_channels WHERE channel = ?", channel);
  }

  @Override
  public void add(String channel, List<String> texts, String memory) {
    lease.writeDeferred(
        () -> {
          long number = database.number("SELECT max(message) FROM weir_outbox");
          for (String text : texts) {
            database.insert("weir_outbox", ++number, channel, database.now(), text);
          }
          database.upsert("weir_channels", "channel", "memory", channel, memory);
        });
  }

  @Override
  public List<Message> pending(String channel) {
    return database.query(
        "SELECT message, queued_at, body FROM weir_outbox WHERE channel = ? ORDER BY message",
        row -> new Message(row.getLong(1), row.getString(2), row.getString(3)),
        channel);
  }

  @Override
  public void remove(Message message) {
    lease.writeDeferred(
        () -> database.update("DELETE FROM weir_outbox WHERE message = ?", message.number()));
  }

  @Override
  public void retain(Set<String> channels) {
    for (String known :
        database.query("SELECT channel FROM weir_channels", row -> row.getString(1))) {
      if (!channels.contains(known)) {
        lease.writeDeferred(
            () -> {
              database.update("DELETE FROM weir_outbox WHERE channel = ?", known);
              database.update("DELETE FROM weir_channels WHERE channel = ?", known);
            });
      }
    }
  }
}
