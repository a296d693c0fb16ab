package dev.weir.lake.catalog;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Json;
import dev.weir.core.config.JsonConfigParser;
import dev.weir.core.config.Node;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.typing.SpellingMemory;
import dev.weir.lake.catalog.database.CatalogDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Stores how a table's columns were spelled (decimal mark, day order) after each delivery. A row
 * counts only while the release that wrote it has its delivery loaded, so a rollback undoes it.
 */
public record SpellingStore(CatalogDatabase database) {
  // Format 1 kept spellings only in the notes of its verdicts. These two forms are therefore a
  // part of that stored format, and do not follow the wording of today's notes.
  private static final Pattern OLD_NOTE = Pattern.compile("(?s)(.+) read as (.+)");
  private static final Pattern OLD_LEAF = Pattern.compile("(?s)(.+?) in (.+)");

  /** Returns what the table remembers in the latest release. */
  public SpellingMemory ofTable(String table) {
    return database
        .text(
            "SELECT s.memory FROM weir_spellings s JOIN weir_deliveries d ON d.delivery ="
                + " s.delivery AND d.release = s.release WHERE s.table_name = ? AND d.state IN"
                + " ('published', 'replaced') ORDER BY s.release DESC, s.place DESC LIMIT 1",
            table)
        .map(SpellingStore::parse)
        .orElseGet(() -> fromNotes(table));
  }

  /** Returns how a delivery was read when it was loaded, so that it is read that way again. */
  public SpellingMemory ofLoaded(Delivery delivery, SpellingMemory table) {
    Optional<String> stored =
        database.text(
            "SELECT memory FROM weir_spellings WHERE table_name = ? AND release = ? AND delivery ="
                + " ? ORDER BY place",
            delivery.table(),
            requireNonNull(delivery.release()),
            delivery.id());
    Map<String, SpellingMemory.Entry> columns = uncertain(table.columns());
    if (stored.isPresent()) {
      columns.putAll(parse(stored.get()).columns());
    } else {
      new ReleaseHistory(database)
          .verdict(delivery)
          .ifPresent(verdict -> columns.putAll(noted(verdict.notes())));
    }
    return new SpellingMemory(columns);
  }

  /**
   * Adds what was remembered after each delivery of a release, in the order of their loading. The
   * last row is the table's memory, which needs a row of its own after a replay.
   */
  public void add(
      long release, String table, Map<Long, SpellingMemory> byDelivery, SpellingMemory ofTable) {
    List<Map.Entry<Long, SpellingMemory>> rows = new ArrayList<>(byDelivery.entrySet());
    if (!rows.isEmpty() && !rows.get(rows.size() - 1).getValue().equals(ofTable)) {
      rows.add(Map.entry(rows.get(rows.size() - 1).getKey(), ofTable));
    }
    for (int place = 0; place < rows.size(); place++) {
      database.insert(
          "weir_spellings",
          table,
          release,
          place,
          rows.get(place).getKey(),
          Json.compact(rows.get(place).getValue().columns()));
    }
  }

  /** This avoids {@link Json#read}, which would add a tenth of a second to every run that loads. */
  private static SpellingMemory parse(String json) {
    Map<String, SpellingMemory.Entry> columns = new TreeMap<>();
    for (Node.Entry column : JsonConfigParser.parse(json, "the catalog").entries()) {
      Node entry = column.value();
      columns.put(
          column.name(),
          new SpellingMemory.Entry(
              entry.require("label").text(),
              entry.require("certain").bool(),
              entry.require("assumed").bool()));
    }
    return new SpellingMemory(columns);
  }

  /**
   * Returns the memory of a table whose deliveries were all loaded under format 1. Its notes leave
   * out the plain spelling, so only those of the last delivery are certain.
   */
  private SpellingMemory fromNotes(String table) {
    List<Map<String, SpellingMemory.Entry>> deliveries = new ArrayList<>();
    database.forEach(
        "SELECT o.outcome FROM weir_deliveries d JOIN weir_outcomes o ON o.table_name ="
            + " d.table_name AND o.delivery = d.delivery WHERE d.table_name = ? AND d.state IN"
            + " ('published', 'replaced') ORDER BY o.run, o.place",
        row -> {
          Outcome outcome = Json.read(row.getString(1), Outcome.class);
          if (outcome.state() == DeliveryState.PUBLISHED && outcome.verdict() != null) {
            deliveries.add(noted(outcome.verdict().notes()));
          }
        },
        table);
    SpellingMemory memory = SpellingMemory.NONE;
    for (Map<String, SpellingMemory.Entry> noted : deliveries) {
      memory = memory.followedBy(new SpellingMemory(noted));
    }
    return new SpellingMemory(uncertain(memory.columns()))
        .updatedBy(memory, column -> deliveries.get(deliveries.size() - 1).containsKey(column));
  }

  private static Map<String, SpellingMemory.Entry> uncertain(
      Map<String, SpellingMemory.Entry> columns) {
    Map<String, SpellingMemory.Entry> doubted = new TreeMap<>(columns);
    doubted.replaceAll((column, entry) -> new SpellingMemory.Entry(entry.label(), false));
    return doubted;
  }

  private static Map<String, SpellingMemory.Entry> noted(List<String> notes) {
    Map<String, SpellingMemory.Entry> columns = new TreeMap<>();
    for (String text : notes) {
      Matcher note = OLD_NOTE.matcher(text);
      if (note.matches()) {
        for (String part : note.group(2).split(", ", -1)) {
          Matcher leaf = OLD_LEAF.matcher(part);
          boolean isLeaf = leaf.matches();
          String label = isLeaf ? leaf.group(1) : part;
          if (SpellingMemory.named(label).isPresent()) {
            columns.put(
                isLeaf ? leaf.group(2) : note.group(1), new SpellingMemory.Entry(label, true));
          }
        }
      }
    }
    return columns;
  }
}
