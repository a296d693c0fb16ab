package dev.weir.core.input;

import dev.weir.core.Parallel;
import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.store.ObjectStore;
import java.util.List;

/** Downloads the data at an {@code s3://} location to working files. */
public final class S3Downloads {
  private S3Downloads() {}

  /** Downloads an object, a folder or a glob. Each file keeps its location as its name. */
  public static List<DataFile> of(String data, EngineSession session) {
    if (!ObjectStore.isWellFormed(data)) {
      throw WeirException.invalid(
          "'" + data + "' names no bucket. Give a location such as s3://bucket/exports/*.csv.");
    }
    ObjectStore store = session.objects().get();
    session.progress().step("Downloading " + data);
    List<DataFile> files =
        new FilePattern(data)
            .find(store, null).stream()
                .map(object -> new DataFile(session.scratch().newFile("object"), object.location()))
                .toList();
    Parallel.forEach(
        files,
        ObjectStore.TRANSFERS,
        file -> {
          if (!store.get(file.name(), file.path())) {
            throw WeirException.couldNotRun(file.name() + " was deleted while it was being read.");
          }
        });
    return files;
  }
}
