package dev.weir.lake.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DownloadCacheTest {
  @TempDir Path temp;

  private Path add(DownloadCache cache, String name, int minutesAgo) throws IOException {
    Path copy = cache.add(Files.write(cache.newFile(), new byte[10]), "s3://b/t/" + name);
    return Files.setLastModifiedTime(
        copy, FileTime.from(Instant.now().minusSeconds(60L * minutesAgo)));
  }

  @Test
  void theLastUserRemovesWhatWasUsedLongestAgo() throws IOException {
    DownloadCache writer = new DownloadCache(temp, 20, Clock.systemUTC());
    DownloadCache reader = new DownloadCache(temp, 20, Clock.systemUTC());
    Path oldest = add(writer, "a", 3);
    Path middle = add(writer, "b", 2);
    Path newest = add(writer, "c", 1);
    Path unfinished = Files.createFile(writer.newFile());
    assertThat(reader.find("s3://b/t/a")).contains(oldest);

    writer.close();
    assertThat(middle).exists();
    reader.close();

    assertThat(Stream.of(oldest, middle, newest, unfinished).filter(Files::exists))
        .containsExactly(oldest, newest);
  }

  @Test
  void filesOfOneNameInTwoFoldersStayApart() throws IOException {
    try (DownloadCache cache = new DownloadCache(temp, 20, Clock.systemUTC())) {
      assertThat(add(cache, "../../../a", 0)).hasFileName("a").startsWith(temp.toRealPath());
      assertThat(cache.find("s3://b/t/a")).isEmpty();
    }
  }
}
