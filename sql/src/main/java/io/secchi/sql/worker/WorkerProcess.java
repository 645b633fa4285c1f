package io.secchi.sql.worker;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.secchi.catalog.TerminalText;
import io.secchi.catalog.storage.ScratchFolder;
import io.secchi.sql.worker.WorkerProtocol.Reply;
import io.secchi.sql.worker.WorkerProtocol.Request;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The server's end of a {@link WorkerMain}. One thread talks to it, and any may kill it. */
final class WorkerProcess {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerProcess.class);
  private static final int LOGGED_LINES = 5;

  private final Process process;
  private final List<Path> folders;
  private final Path log;
  private final DataOutputStream requests;
  private final DataInputStream replies;

  /** Starts it, with {@code scratch} for what it spills. */
  WorkerProcess(Path scratch, long memoryBytes) throws IOException {
    Files.createDirectories(scratch);
    // Native libraries are unpacked there, which the cache's disk may not allow.
    Path temporary = Files.createDirectory(ScratchFolder.newPath());
    log = temporary.resolve("log");
    ProcessBuilder builder =
        new ProcessBuilder(command(scratch, temporary, memoryBytes)).redirectError(log.toFile());
    // These are meant for the server, and may name an agent, a port or the size of its heap.
    builder
        .environment()
        .keySet()
        .removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
    process = builder.start();
    requests = new DataOutputStream(new BufferedOutputStream(process.getOutputStream()));
    replies = new DataInputStream(new BufferedInputStream(process.getInputStream()));
    folders = List.of(scratch, temporary);
    offerToOomKiller();
  }

  void send(Request request) throws IOException {
    WorkerProtocol.write(requests, request);
  }

  Reply receive() throws IOException {
    return WorkerProtocol.read(replies, Reply.class);
  }

  ArrowRecordBatch receiveBatch(BufferAllocator memory) throws IOException {
    ArrowRecordBatch batch =
        MessageSerializer.deserializeRecordBatch(
            new ReadChannel(Channels.newChannel(replies)), memory);
    return requireNonNull(batch);
  }

  boolean isAlive() {
    return process.isAlive();
  }

  long residentBytes() {
    return ProcessMemory.of(process.toHandle());
  }

  /** Never blocks, not even while another thread is writing to it. */
  void kill() {
    process.toHandle().destroyForcibly();
  }

  /** Kills it, waits until its memory is free, and deletes its files. */
  void dispose() {
    kill();
    try {
      process.waitFor();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    // This closes the pipes.
    process.destroyForcibly();
    folders.forEach(ScratchFolder::delete);
  }

  void logFailure(IOException cause) {
    try {
      LOG.warn(
          "A worker process ended in mid-query. {}",
          TerminalText.line(
              Files.readString(log).lines().limit(LOGGED_LINES).collect(joining(" "))));
    } catch (IOException e) {
      cause.addSuppressed(e);
    }
    LOG.debug("The worker's pipe failed", cause);
  }

  /** If the machine runs out of memory all the same, Linux then kills this and not the server. */
  private void offerToOomKiller() {
    try {
      Files.writeString(
          Path.of("/proc/" + process.pid(), "oom_score_adj"), "1000", StandardOpenOption.WRITE);
    } catch (IOException e) {
      LOG.debug("The worker keeps the server's standing with the OOM killer", e);
    }
  }

  private static List<String> command(Path scratch, Path temporary, long memoryBytes) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xss16m",
                "-Xms16m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:-CreateCoredumpOnCrash",
                // Standard output is for replies.
                "-Xlog:disable",
                "-XX:+DisplayVMOutputToStderr",
                "-XX:+SuppressFatalErrorMessage",
                "-Djfr.unsupported.vm=true",
                "-Djava.io.tmpdir=" + temporary,
                "-D" + WorkerMain.SCRATCH + "=" + scratch,
                "--add-opens=java.base/java.nio=ALL-UNNAMED"));
    if (Runtime.version().feature() >= 23) {
      command.add("--sun-misc-unsafe-memory-access=allow");
    }
    // The launcher's archive of classes shortens the start. It fits only the same boot class path.
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(flag -> flag.matches("(-XX:SharedArchiveFile=|-Xbootclasspath/a:).*"))
        .forEach(command::add);
    command.addAll(
        List.of(
            "-cp",
            System.getProperty("java.class.path"),
            WorkerMain.class.getName(),
            Long.toString(memoryBytes)));
    return command;
  }
}
