package org.jadios.core.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Random;
import org.jadios.DataType;
import org.junit.jupiter.api.Test;

class ArrayPackerTest {
    @Test
    void arraysOfEveryTypeLandAtEveryByteIndex() {
        List<DataType<?, ?>> types = List.of(
                DataType.INT8, DataType.INT16, DataType.INT32, DataType.INT64, DataType.FLOAT32, DataType.FLOAT64);
        Random random = new Random(1);
        ByteBuffer expected = ByteBuffer.allocate(1 << 16).order(ByteOrder.LITTLE_ENDIAN);
        ByteBuffer packed = ByteBuffer.allocateDirect(1 << 16).order(ByteOrder.LITTLE_ENDIAN);
        ArrayPacker packer = new ArrayPacker(packed);
        while (expected.remaining() > 200) {
            DataType<?, ?> type = types.get(random.nextInt(types.size()));
            byte[] stored = new byte[type.size() * random.nextInt(20)];
            for (int i = 0; i < stored.length; i++) {
                // No exponent is all ones, so no NaN can change its bits.
                stored[i] = (byte) random.nextInt(64);
            }
            packer.put(expected.position(), ElementArray.decode(type, ElementArray.littleEndian(stored)));
            expected.put(stored);
        }
        assertThat(packed).isEqualTo(expected.clear());
    }
}
