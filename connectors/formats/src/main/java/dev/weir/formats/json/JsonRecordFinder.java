package dev.weir.formats.json;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.input.ExpectedColumns;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.sql.Sql;
import dev.weir.formats.RecordLookalikes;
import dev.weir.formats.keyed.KeyedFormat;
import dev.weir.formats.keyed.Utf8Buffer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the records of a document, and how they are laid out. */
final class JsonRecordFinder {
  private static final int MOST_PLACES = 100;
  private static final String EACH_MEMBER = "*";

  private final Utf8Buffer buffer;
  private final JsonOutline.Document document;
  private final ExpectedColumns expected;
  private final JsonTableFinder tables;

  private JsonRecordFinder(Utf8Buffer buffer, JsonOutline.Document document, ReadOptions options) {
    this.buffer = buffer;
    this.document = document;
    this.expected = options.expected();
    this.tables = new JsonTableFinder(options);
  }

  /** Returns a layout that can be read, or refuses the file. */
  static JsonLayout find(KeyedFormat.Text text, ReadOptions options) {
    List<String> given = options.record();
    JsonLayout plain = JsonLayout.records(given == null ? List.of() : given);
    if (isPlain(text, options)) {
      return plain;
    }
    try (Utf8Buffer buffer = text.preview(options.encoding())) {
      JsonParser parser = JsonDocumentReader.parser(buffer);
      try {
        parser.nextToken();
        JsonRecordFinder finder = new JsonRecordFinder(buffer, JsonOutline.of(parser), options);
        if (parser.nextToken() != null) {
          return plain;
        }
        JsonLayout found = given == null ? finder.choose() : finder.at(given).orElse(plain);
        if (found.isUnclear()) {
          throw buffer.refusal(1, found.problem()).suggesting(found.edits());
        }
        return found;
      } catch (IOException e) {
        throw JsonDocumentReader.broken(buffer, parser, e);
      }
    }
  }

  /** Whether the start of the records settles their layout, so that no look ahead is needed. */
  private static boolean isPlain(KeyedFormat.Text text, ReadOptions options) {
    List<String> path = withoutStar(requireNonNullElse(options.record(), List.of()));
    try (Utf8Buffer buffer = text.preview(options.encoding())) {
      JsonParser parser = JsonDocumentReader.parser(buffer);
      JsonPathCursor cursor = new JsonPathCursor(parser, path);
      try {
        if (cursor.next() != JsonPathCursor.Stop.RECORD) {
          return true;
        }
      } catch (IOException e) {
        throw JsonDocumentReader.broken(buffer, parser, e);
      }
      return cursor.isInArray()
          ? parser.currentToken() != JsonToken.START_ARRAY
          : parser.currentToken() != JsonToken.START_OBJECT || List.of().equals(options.record());
    }
  }

  private static List<String> withoutStar(List<String> path) {
    return !path.isEmpty() && path.get(path.size() - 1).equals(EACH_MEMBER)
        ? path.subList(0, path.size() - 1)
        : path;
  }

  /** Where `record` leads to an object that could be one record, it is one. */
  private Optional<JsonLayout> at(List<String> given) {
    List<String> path = withoutStar(given);
    return part(path)
        .flatMap(
            part -> {
              if (!part.isArray) {
                return path.equals(given)
                    ? tables.find(part).filter(table -> !table.isUnclear())
                    : Optional.of(JsonLayout.members(part));
              }
              return (path.isEmpty()
                      ? Optional.<JsonOutline>empty()
                      : part(path.subList(0, path.size() - 1)))
                  .flatMap(tables::described)
                  .filter(table -> table.path().equals(part.path))
                  .or(() -> tables.find(part));
            });
  }

  private Optional<JsonOutline> part(List<String> path) {
    List<JsonOutline> found =
        parts()
            .filter(
                part ->
                    part.path.size() == path.size()
                        && IntStream.range(0, path.size())
                            .allMatch(at -> part.path.get(at).equalsIgnoreCase(path.get(at))))
            .toList();
    return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
  }

  private Stream<JsonOutline> parts() {
    return Stream.concat(document.objects().stream(), document.arrays().stream());
  }

  private int matches(JsonOutline part) {
    return RecordLookalikes.found(part.keys, expected).size();
  }

  private JsonLayout choose() {
    JsonOutline top = document.top();
    Optional<JsonLayout> whole = tables.find(top);
    if (whole.isPresent() || top.isArray) {
      return whole.orElse(JsonLayout.records(List.of()));
    }
    boolean topFits = RecordLookalikes.hasMost(top.keys, expected);
    return (topFits ? Optional.<JsonLayout>empty() : nestedTable())
        .orElseGet(() -> JsonLayout.records(arrayOfObjects(top, topFits)));
  }

  /** Finds a table in an envelope, by the contract's columns or because nothing else is there. */
  private Optional<JsonLayout> nestedTable() {
    List<JsonOutline> places = new ArrayList<>();
    JsonLayout chosen = null;
    for (JsonOutline part : parts().skip(1).toList()) {
      boolean isAlone =
          expected.all().isEmpty() && document.top().size == 1 && part.path.size() == 1;
      if ((isAlone || !expected.all().isEmpty())
          && places.size() < MOST_PLACES
          && places.stream().noneMatch(place -> part.isWithin(place.path))) {
        JsonLayout table = tables.find(part).orElse(null);
        if (table != null && (isAlone ? !table.isUnclear() : fits(table))) {
          places.add(part);
          chosen = table;
        }
      }
    }
    if (chosen != null) {
      RecordLookalikes records = new RecordLookalikes(chosen.columns(), expected);
      List<JsonOutline> rivals =
          parts()
              .filter(
                  part ->
                      places.stream().noneMatch(place -> part.isWithin(place.path))
                          && records.matchesMost(part.keys))
              .limit(MOST_PLACES)
              .toList();
      if (places.size() + rivals.size() > 1) {
        throw ambiguous(Sql.concat(places, rivals));
      }
    }
    return Optional.ofNullable(chosen);
  }

  private boolean fits(JsonLayout table) {
    String index = IndexColumn.of(table, expected).name();
    return RecordLookalikes.hasMost(
        Sql.concat(table.columns(), index == null ? List.of() : List.of(index)), expected);
  }

  /** Returns the path of the records, which is empty if the object itself is the record. */
  private List<String> arrayOfObjects(JsonOutline top, boolean topFits) {
    List<JsonOutline> filled =
        document.arrays().stream().filter(array -> array.hasObjects).limit(MOST_PLACES).toList();
    List<JsonOutline> empty = Lists.filter(document.arrays(), array -> array.size == 0);
    int atTop = matches(top);
    if (topFits && filled.stream().allMatch(array -> matches(array) < atTop)) {
      return List.of();
    }
    if (filled.size() > 1) {
      throw ambiguous(filled);
    }
    // An object with an empty array is an empty delivery only if it is clearly no record itself.
    boolean isNoRecord = top.size == 1 || (!expected.all().isEmpty() && atTop == 0);
    if (filled.isEmpty() && !(isNoRecord && empty.size() == 1)) {
      return List.of();
    }
    JsonOutline array = filled.isEmpty() ? empty.get(0) : filled.get(0);
    // One order with its lines looks just like an envelope with its records.
    RecordLookalikes records =
        new RecordLookalikes(
            matches(array) > 0 || expected.all().isEmpty() ? array.keys : List.of(), expected);
    List<JsonOutline> rivals =
        document.objects().stream()
            .filter(object -> (topFits && object.equals(top)) || records.matchesMost(object.keys))
            .limit(MOST_PLACES)
            .toList();
    if (!rivals.isEmpty()) {
      throw ambiguous(Sql.concat(List.of(array), rivals));
    }
    return array.path;
  }

  private WeirException ambiguous(List<JsonOutline> parts) {
    String problem =
        "the records could be in any of %s. Set `record` to one of them, or to $ if the whole"
            + " object is one record.";
    String named = Names.list(parts, JsonOutline::label);
    String counted =
        Plural.of(parts.size(), "place") + ", whose keys are not shown as they may be sensitive";
    return buffer
        .refusal(1, problem.formatted(named))
        .orWithoutData(buffer.refusal(1, problem.formatted(counted)))
        .suggesting(RecordLookalikes.choices("record", Lists.map(parts, JsonOutline::label)));
  }
}
