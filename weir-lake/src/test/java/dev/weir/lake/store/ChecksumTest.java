package dev.weir.lake.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChecksumTest {
  private static final int BLOCK = Checksum.BLOCK_BYTES;
  @TempDir Path temp;

  @Test
  void blockHasTheCheckValueOfCrc32c() {
    assertThat(Checksum.of("123456789".getBytes(UTF_8))).isEqualTo(new Checksum(9, "e3069283"));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, BLOCK, BLOCK + 1})
  void fileAndItsBytesHaveTheSameChecksum(int length) throws IOException {
    byte[] content = new byte[length];
    new Random(length).nextBytes(content);

    assertThat(Checksum.of(Files.write(temp.resolve("file"), content)))
        .isEqualTo(Checksum.of(content));
  }

  @Test
  void onlyTheChosenBlocksAndTheLengthAreCompared() throws IOException {
    byte[] content = new byte[2 * BLOCK + 1];
    Checksum checksum = Checksum.of(content);
    content[BLOCK] = 1;
    Path file = Files.write(temp.resolve("file"), content);

    assertThat(checksum.matches(file, Checksum.blocksOf(0, BLOCK))).isTrue();
    assertThat(checksum.matches(file, Checksum.blocksOf(0, BLOCK + 1))).isFalse();
    assertThat(checksum.matches(file, Checksum.blocksOf(2 * BLOCK, content.length))).isTrue();
    assertThat(checksum.matches(Files.write(file, new byte[BLOCK]), new BitSet())).isFalse();
  }
}
