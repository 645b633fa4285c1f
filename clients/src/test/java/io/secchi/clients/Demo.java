package io.secchi.clients;

import io.secchi.catalog.LocalFolders;
import io.secchi.catalog.SharedResources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * One running {@code secchi demo} for all tests, since it takes long to write. They only read it.
 */
record Demo(ServerProcess server, Path lake) implements AutoCloseable {
  static Demo of(SharedResources shared) throws Exception {
    return shared.get(Demo.class, Demo::start);
  }

  private static Demo start() throws IOException {
    Path scratch = Files.createTempDirectory("secchi-demo-");
    Path lake = scratch.resolve("lake");
    return new Demo(new ServerProcess(scratch, "demo", "--dir", lake), lake);
  }

  @Override
  public void close() throws IOException {
    server.close();
    LocalFolders.delete(lake.getParent());
  }
}
