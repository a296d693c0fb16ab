package dev.weir.kafka.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.input.DataFile;
import dev.weir.kafka.raw.KafkaMessage;
import dev.weir.kafka.raw.RawCopyReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.kafka.clients.consumer.ConsumerRecord;

class RawCopyTest {
  private static final KafkaTopic TOPIC =
      new KafkaTopic("t", List.of(), List.of(), null, false, false, 10, Duration.ZERO);

  @Provide
  Arbitrary<List<byte[]>> values() {
    return Arbitraries.oneOf(
            Arbitraries.bytes().array(byte[].class).ofMaxSize(40),
            Arbitraries.just(new byte[70_000]))
        .injectNull(0.2)
        .list()
        .ofMinSize(1)
        .ofMaxSize(8);
  }

  private static byte[] copy(List<byte[]> values) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    RawCopyWriter writer = new RawCopyWriter(out, TOPIC, null);
    for (byte[] value : values) {
      ConsumerRecord<byte[], byte[]> record =
          new ConsumerRecord<>("t", 3, (1L << 50) + writer.messages(), value, value);
      record.headers().add("é", value);
      writer.message(record);
    }
    writer.flush();
    return out.toByteArray();
  }

  private static List<KafkaMessage> read(byte[] copy) throws IOException {
    List<KafkaMessage> messages = new ArrayList<>();
    try (Scratch scratch = Scratch.temporary();
        RawCopyReader range =
            new RawCopyReader(new DataFile(Files.write(scratch.newFile("copy"), copy), "copy"))) {
      for (KafkaMessage message = range.next(); message != null; message = range.next()) {
        messages.add(message);
      }
    }
    return messages;
  }

  @Property(tries = 100, seed = "1")
  void everyByteIsKept(@ForAll("values") List<byte[]> values) throws IOException {
    List<KafkaMessage> messages = read(copy(values));
    assertThat(messages)
        .zipSatisfy(
            values,
            (message, value) ->
                assertThat(Arrays.asList(message.key(), message.value(), message.header("é")))
                    .allMatch(part -> Arrays.equals(part, value)));
    assertThat(messages.get(0).offset()).isEqualTo(1L << 50);
  }

  @Property(tries = 100, seed = "1")
  void aCopyThatEndsInsideAMessageIsRefused(
      @ForAll("values") List<byte[]> values,
      @ForAll @net.jqwik.api.constraints.IntRange(min = 1, max = 30) int lost)
      throws IOException {
    byte[] whole = copy(values);
    assertThatThrownBy(() -> read(Arrays.copyOf(whole, whole.length - lost)))
        .isInstanceOf(WeirException.class)
        .hasMessageContaining("is damaged");
  }
}
