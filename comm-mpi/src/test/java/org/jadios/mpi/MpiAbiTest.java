package org.jadios.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.junit.jupiter.api.Test;

/** What can be checked of the binary interfaces without an MPI library. {@link MpiTest} runs all three. */
class MpiAbiTest {
    @Test
    void aHandleIsReadAtTheWidthOfItsInterface() {
        ByteBuffer stored =
                ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putLong(0, 0x00007f12_84000002L);
        assertThat((int) MpiAbi.MPICH.handle(stored)).isEqualTo(0x84000002);
        assertThat(MpiAbi.MPICH.handle(stored)).isEqualTo(stored.getInt(0));
        assertThat(MpiAbi.STANDARD.handle(stored)).isEqualTo(0x00007f12_84000002L);
    }

    @Test
    void aLibraryThatIsNotMpiHasNoInterface() {
        assertThat(MpiAbi.of(NativeLibrary.getInstance(Platform.C_LIBRARY_NAME)))
                .isEmpty();
    }
}
