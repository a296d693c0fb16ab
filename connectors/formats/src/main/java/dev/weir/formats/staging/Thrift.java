package dev.weir.formats.staging;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.function.IntFunction;

/** Writes one struct in Thrift's compact protocol. Field ids must rise, by at most 15. */
final class Thrift {
  private static final int TRUE = 1;
  private static final int FALSE = 2;
  private static final int I32 = 5;
  private static final int I64 = 6;
  private static final int BINARY = 8;
  private static final int LIST = 9;
  private static final int STRUCT = 12;

  private final Bytes out = new Bytes();
  private int lastId;

  private Bytes field(int id, int type) {
    out.add((id - lastId) << 4 | type);
    lastId = id;
    return out;
  }

  Thrift bool(int id, boolean value) {
    field(id, value ? TRUE : FALSE);
    return this;
  }

  Thrift i32(int id, int value) {
    field(id, I32).addVarint(zigzag(value));
    return this;
  }

  Thrift i64(int id, long value) {
    field(id, I64).addVarint(zigzag(value));
    return this;
  }

  Thrift binary(int id, Bytes value) {
    field(id, BINARY).addVarint(value.size).add(value);
    return this;
  }

  Thrift text(int id, String value) {
    return binary(id, utf8(value));
  }

  Thrift struct(int id, Thrift value) {
    value.writeTo(field(id, STRUCT));
    return this;
  }

  Thrift i32s(int id, List<Integer> values) {
    list(id, I32, values.size());
    values.forEach(value -> out.addVarint(zigzag(value)));
    return this;
  }

  Thrift oneText(int id, String value) {
    Bytes text = utf8(value);
    list(id, BINARY, 1).addVarint(text.size).add(text);
    return this;
  }

  Thrift structs(int id, int count, IntFunction<Thrift> values) {
    list(id, STRUCT, count);
    for (int i = 0; i < count; i++) {
      values.apply(i).writeTo(out);
    }
    return this;
  }

  Bytes writeTo(Bytes target) {
    return target.add(out).add(0);
  }

  private Bytes list(int id, int type, int count) {
    field(id, LIST).add(Math.min(count, 15) << 4 | type);
    return count < 15 ? out : out.addVarint(count);
  }

  private static long zigzag(long value) {
    return value << 1 ^ value >> 63;
  }

  private static Bytes utf8(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return new Bytes().add(bytes, 0, bytes.length);
  }
}
