package dev.weir.formats.staging;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing array of bytes, to which little-endian numbers and text are added. */
final class GrowingBytes {
  byte[] array = new byte[64];
  ByteBuffer words = wrap(array);
  int size;

  private static ByteBuffer wrap(byte[] array) {
    return ByteBuffer.wrap(array).order(ByteOrder.LITTLE_ENDIAN);
  }

  void reserve(int more) {
    if (size + more > array.length) {
      array = Arrays.copyOf(array, size + more + size / 2);
      words = wrap(array);
    }
  }

  GrowingBytes add(int oneByte) {
    reserve(1);
    array[size++] = (byte) oneByte;
    return this;
  }

  GrowingBytes add(byte[] bytes, int from, int to) {
    reserve(to - from);
    System.arraycopy(bytes, from, array, size, to - from);
    size += to - from;
    return this;
  }

  GrowingBytes add(GrowingBytes other) {
    return add(other.array, 0, other.size);
  }

  GrowingBytes addInt(int value) {
    reserve(Integer.BYTES);
    words.putInt(size, value);
    size += Integer.BYTES;
    return this;
  }

  GrowingBytes addLong(long value) {
    reserve(Long.BYTES);
    words.putLong(size, value);
    size += Long.BYTES;
    return this;
  }

  /** Adds a number with seven bits in each byte, the lowest first. */
  GrowingBytes addVarint(long value) {
    long rest = value;
    for (; rest >>> 7 != 0; rest >>>= 7) {
      add((int) rest | 0x80);
    }
    return add((int) rest);
  }

  /** Sets a bit, which must not be before the last that was set. */
  void setBit(int index) {
    if (index >>> 3 >= size) {
      padToBits(index + 1);
    }
    array[index >>> 3] |= (byte) (1 << (index & 7));
  }

  boolean hasBit(int index) {
    return (array[index >>> 3] >> (index & 7) & 1) != 0;
  }

  void padToBits(int bits) {
    while (size * 8 < bits) {
      add(0);
    }
  }

  ByteBuffer view() {
    return ByteBuffer.wrap(array, 0, size);
  }
}
