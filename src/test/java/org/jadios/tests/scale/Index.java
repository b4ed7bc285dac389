package org.jadios.tests.scale;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What a BP5 dataset's {@code md.idx} begins with, decoded without the library.
 *
 * @param subfiles the subfile of each writer of the first step
 */
record Index(List<Long> subfiles) {
    static Index of(Path dataset) throws IOException {
        ByteBuffer in =
                ByteBuffer.wrap(Files.readAllBytes(dataset.resolve("md.idx"))).order(ByteOrder.LITTLE_ENDIAN);
        assertThat(in.get(64)).as("the kind of the first record").isEqualTo((byte) 'w');
        return new Index(IntStream.range(0, (int) in.getLong(73))
                .mapToObj(writer -> in.getLong(97 + 8 * writer))
                .toList());
    }
}
