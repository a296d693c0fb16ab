package dev.weir.pipeline.erase;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.check.Dataset;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.Batch;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.TextFunction;
import dev.weir.core.sql.Type;
import dev.weir.lake.store.FileHashes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Says how erased records are hashed, so that they are known when they come again. The catalog
 * stores it as JSON.
 */
record HashRule(Kind kind, List<String> columns, String salt) implements TextFunction {
  static final String HASH = Position.RESERVED_PREFIX + "hash";

  private static final int HASH_BYTES = 16;
  private static final JsonFactory JSON =
      JsonFactory.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();

  enum Kind {
    /** A record with this key is kept out. */
    KEY,
    /** In a table without a key, a record with these values is kept out. */
    RECORD,
    /** An invalid record with this text is kept out. */
    TEXT,
    /** A record with this value of the erasure's condition is loaded, and the run says so. */
    VALUE
  }

  static HashRule salted(Kind kind, List<String> columns) {
    return new HashRule(kind, columns, UUID.randomUUID().toString().replace("-", ""));
  }

  static HashRule parse(String json) {
    return Json.read(json, HashRule.class);
  }

  String json() {
    return Json.compact(new TreeMap<>(Map.of("kind", kind, "columns", columns, "salt", salt)));
  }

  /** Returns the position and the hash of a batch's records, unless it lacks one of the columns. */
  Optional<Relation> of(Batch batch, Contract contract) {
    if (kind == Kind.TEXT) {
      Relation invalid = batch.records().malformed();
      if (!batch.rejects().isKnownEmpty()) {
        List<String> text = List.of(Position.COLUMN, Records.RAW);
        Relation rejected = batch.records().rawText().of(batch.rejects().select(Position.ITEM));
        invalid = Sql.union(invalid.columns(text), rejected.columns(text));
      }
      Expr hash = hash(List.of(new Field(Records.RAW, Type.TEXT)));
      return Optional.of(invalid.select(Position.ITEM, hash.as(HASH)));
    }
    List<Field> fields = new ArrayList<>();
    for (String column : columns) {
      batch.data().schema().find(todaysName(column, contract)).ifPresent(fields::add);
    }
    if (fields.size() < columns.size()) {
      return Optional.empty();
    }
    // A rejected record has null where a value failed, so it could pass for another record.
    Stream<Relation> others =
        Stream.of(batch.changes().deletes(), kind == Kind.RECORD ? Position.NONE : batch.rejects());
    return Optional.of(
        Sql.union(
            Stream.concat(Stream.of(batch.data().rows()), others.filter(it -> !it.isKnownEmpty()))
                .<Relation>map(
                    rows -> whole(rows, fields).select(Position.ITEM, hash(fields).as(HASH)))
                .toList()));
  }

  /** Returns the hash of each of some typed keys. */
  Relation of(Dataset keys) {
    List<Field> fields = Lists.map(columns, name -> keys.schema().find(name).orElseThrow());
    return whole(keys.rows(), fields).select(hash(fields).as(HASH));
  }

  /** Returns the hash of a text, as if it were the value of the rule's only column. */
  String of(String text) {
    return apply(Json.compact(Map.of("c0", text)));
  }

  private Relation whole(Relation rows, List<Field> fields) {
    return kind == Kind.RECORD
        ? rows
        : rows.where(Sql.and(fields.stream().map(field -> Sql.column(field.name()).isNotNull())));
  }

  private static String todaysName(String column, Contract contract) {
    return contract
        .column(column)
        .or(
            () ->
                Lists.find(
                    contract.columns(), it -> !Names.matching(column, it.aliases()).isEmpty()))
        .map(ColumnSpec::name)
        .orElse(column);
  }

  private Expr hash(List<Field> fields) {
    // Engines spell times differently, but count them alike.
    List<Expr> values =
        Lists.map(
            fields,
            field ->
                field.type().isTime()
                    ? Sql.call(Fn.EPOCH_MICROS, Sql.column(field.name()))
                    : Sql.column(field.name()));
    List<String> names = IntStream.range(0, values.size()).mapToObj(i -> "c" + i).toList();
    Expr json = Sql.call(Fn.TO_JSON, new Expr.Struct(names, values)).cast(Type.TEXT);
    return Sql.call(Fn.APPLY, json, Sql.literal(this));
  }

  /** Hashes the values in a JSON object, whichever engine wrote it and however wide their types. */
  @Override
  public String apply(String json) {
    MessageDigest digest = FileHashes.sha256();
    digest.update(salt.getBytes(UTF_8));
    try (JsonParser parser = JSON.createParser(json)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token.isScalarValue() && token != JsonToken.VALUE_NULL) {
          String value =
              token.isNumeric() && !parser.isNaN()
                  ? parser.getDecimalValue().stripTrailingZeros().toPlainString()
                  : parser.getText();
          String place = parser.getParsingContext().pathAsPointer().toString();
          digest.update((place + "=" + value.length() + ":" + value).getBytes(UTF_8));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return HexFormat.of().formatHex(digest.digest(), 0, HASH_BYTES);
  }
}
