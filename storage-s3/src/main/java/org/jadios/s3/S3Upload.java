package org.jadios.s3;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Map;
import org.jadios.storage.SequentialOutput;
import software.amazon.awssdk.core.sync.RequestBody;

/** A new object, which is collected in memory and sent at its commit. */
final class S3Upload implements SequentialOutput {
    private final S3Path file;
    private final ByteArrayOutputStream content = new ByteArrayOutputStream();

    S3Upload(S3Path file) {
        this.file = file;
    }

    @Override
    public void write(ByteBuffer bytes) {
        byte[] copy = new byte[bytes.remaining()];
        bytes.get(copy);
        content.writeBytes(copy);
    }

    @Override
    public void commit() {
        Map<String, String> metadata = S3Writes.newIdentity();
        S3Requests.send(
                "write",
                file,
                client -> client.putObject(
                        request -> request.bucket(file.bucket()).key(file.key()).metadata(metadata),
                        RequestBody.fromBytes(content.toByteArray())));
    }

    @Override
    public void close() {
        content.reset();
    }
}
