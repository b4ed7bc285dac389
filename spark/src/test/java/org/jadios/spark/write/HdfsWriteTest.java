package org.jadios.spark.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.core.TaskWriting;
import org.jadios.core.write.TaskStep;
import org.jadios.spark.hadoop.DatasetAddress;
import org.jadios.spark.support.SparkTestBase;
import org.jadios.storage.ByteSource;
import org.jadios.storage.FileStatus;
import org.jadios.storage.StoragePath;
import org.jadios.storage.Upload;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Writing to a real HDFS, whose name node and data node run in this process and listen on loopback. */
class HdfsWriteTest extends SparkTestBase {
    private static MiniDFSCluster cluster;

    @BeforeAll
    static void start(@TempDir Path disks) throws IOException {
        Configuration settings = new Configuration();
        for (String address : List.of("namenode.http-address", "datanode.address", "datanode.http.address")) {
            settings.set("dfs." + address, "127.0.0.1:0");
        }
        settings.set("dfs.datanode.ipc.address", "127.0.0.1:0");
        // Otherwise closing a file often pauses for 400 ms. Spark finds this client in Hadoop's cache.
        settings.set("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "5");
        settings.set("dfs.client.block.write.locateFollowingBlock.retries", "13");
        cluster = new MiniDFSCluster.Builder(settings, disks.toFile()).build();
        assertThat(FileSystem.get(URI.create(url("")), settings)).isInstanceOf(DistributedFileSystem.class);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    private static String url(String name) {
        return "hdfs://127.0.0.1:" + cluster.getNameNodePort() + "/" + name;
    }

    private static StoragePath stored(String name) {
        spark();
        return DatasetAddress.of(new CaseInsensitiveStringMap(Map.of("path", url(name))))
                .storagePath();
    }

    private static List<String> files(StoragePath folder) {
        return folder.list().stream().map(StoragePath::name).sorted().toList();
    }

    private static DataFrameWriter<Row> write(long from, long to, String id) {
        return spark().range(from, to, 1, 2).selectExpr(id + " id").write().format("jadios");
    }

    @Test
    void everyModeWorksAndAFailedJobLeavesWhatWasThere() throws IOException {
        String url = url("runs/out.bp");
        StoragePath dataset = stored("runs/out.bp");
        assertThatThrownBy(() -> write(0, 4, "nullif(id, 3)").save(url)).hasMessageContaining("NULL");
        assertThat(files(dataset)).isEmpty();

        write(0, 4, "id").save(url);
        assertThatThrownBy(() -> write(0, 2, "id").save(url)).hasMessageContaining("already exists");
        write(0, 2, "id").mode("ignore").save(url);
        Object identity = dataset.resolve("md.idx").identity();
        try (ReadEngine earlier = Stored.io().openReader(dataset.toPath())) {
            write(4, 6, "id").mode("append").save(url);
            assertThat(earlier.get(earlier.variable("id", DataType.INT64), Selection.all()))
                    .containsExactly(0, 1, 2, 3);
        }
        assertThat(dataset.resolve("md.idx").identity()).isEqualTo(identity);
        for (String mode : List.of("append", "overwrite")) {
            assertThatThrownBy(() -> write(0, 4, "nullif(id, 3)").mode(mode).save(url))
                    .hasMessageContaining("NULL");
        }
        assertThat(files(dataset)).containsExactly("data.0", "data.1", "data.2", "data.3", "md.0", "md.idx", "mmd.0");
        assertThat(Stored.ids(dataset.toPath())).isEqualTo(new long[][] {{0, 1, 2, 3}, {4, 5}});

        write(7, 9, "id").mode("overwrite").save(url);
        assertThat(files(dataset)).containsExactly("data.4", "data.5", "md.0", "md.idx", "mmd.0");
        assertThat(dataset.resolve("md.idx").identity()).isNotEqualTo(identity);
        Path copy = dir.resolve("copy.bp");
        cluster.getFileSystem()
                .copyToLocalFile(
                        false,
                        new org.apache.hadoop.fs.Path("/runs/out.bp"),
                        new org.apache.hadoop.fs.Path(copy.toUri()),
                        true);
        assertThat(Stored.ids(copy)).isEqualTo(new long[][] {{7, 8}});
    }

    @Test
    void aJobContinuesACopiedDatasetThatItReads() throws IOException {
        write(0, 2, "id").save(dir.resolve("local.bp").toString());
        cluster.getFileSystem()
                .copyFromLocalFile(
                        new org.apache.hadoop.fs.Path(dir.resolve("local.bp").toUri()),
                        new org.apache.hadoop.fs.Path("/self.bp"));
        StoragePath index = stored("self.bp/md.idx");
        Object identity = index.identity();
        for (String mode : List.of("append", "overwrite")) {
            assertThat(index.identity()).isEqualTo(identity);
            jadios().load(url("self.bp"))
                    .selectExpr("id + 10 id")
                    .write()
                    .format("jadios")
                    .mode(mode)
                    .save(url("self.bp"));
        }
        assertThat(Stored.ids(stored("self.bp").toPath())[0]).containsExactlyInAnyOrder(10, 11, 20, 21);
    }

    @Test
    void aSecondWriterFails() {
        try (TaskStep first = TaskWriting.replace(stored("held.bp"))) {
            assertThatThrownBy(() -> write(0, 2, "id").mode("overwrite").save(url("held.bp")))
                    .hasMessageContaining("another writer");
        }
        assertThat(files(stored("held.bp"))).isEmpty();
    }

    @Test
    void ofRacingReplacementsOneWins() {
        StoragePath counter = stored("race/counter");
        for (int round = 0; round < 5; round++) {
            FileStatus before = counter.status();
            List<CompletableFuture<Boolean>> racers = new ArrayList<>();
            for (byte racer = 0; racer < 4; racer++) {
                ByteBuffer content = ByteBuffer.wrap(new byte[] {racer});
                racers.add(CompletableFuture.supplyAsync(
                        () -> counter.replaceIfUnchanged(before == null ? null : before.version(), content),
                        work -> new Thread(work).start()));
            }
            List<Boolean> won = racers.stream().map(CompletableFuture::join).toList();
            assertThat(won).containsOnlyOnce(true);
            assertThat(counter.readStart(2)).containsExactly(won.indexOf(true));
        }
        assertThat(files(stored("race"))).containsExactly("counter");
    }

    @Test
    void partsAreJoinedAndADeadUploadsTurnIsTakenAway() throws IOException {
        StoragePath file = stored("parts/file");
        assertThat(file.replaceIfUnchanged(null, ByteBuffer.wrap(new byte[] {1, 2, 3})))
                .isTrue();
        cluster.getFileSystem()
                .create(new org.apache.hadoop.fs.Path("/parts/jadios.upload-turn-file/content"))
                .close();
        assertThat(stored("parts").unfinishedUploads())
                .extracting(Upload.Unfinished::path)
                .containsExactly(file);

        try (Upload upload = file.upload(file.status().version(), "given")) {
            upload.sendPart(1, ByteSource.of(ByteBuffer.wrap(new byte[] {9})));
            upload.copyPart(0, 1, 2);
            assertThat(upload.commitParts()).isEqualTo(file.status().version());
        }
        assertThat(file.readStart(9)).containsExactly(2, 3, 9);
        assertThat(file.identity()).isEqualTo("given");
        assertThat(files(stored("parts"))).containsExactly("file");
    }
}
