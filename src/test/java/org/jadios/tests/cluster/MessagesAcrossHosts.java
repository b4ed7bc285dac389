package org.jadios.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.mpi.Mpi;

/** An MPI program that checks small and large messages and a failure between hosts. Rank 0 prints each rank's place. */
public final class MessagesAcrossHosts {
    private MessagesAcrossHosts() {}

    public static void main(String[] args) {
        Mpi.run(comm -> {
            exchangeWithEveryRank(comm, 1);
            exchangeWithEveryRank(comm, 300_000);
            passABufferOn(comm);
            failOnTheLastRank(comm.duplicate());
            String place = InetAddress.getLocalHost().getHostName() + " " + comm.splitByNode();
            comm.gather(DataType.STRING, new String[] {place}, 0).forEach(each -> System.out.println(each[0]));
        });
    }

    private static long[] values(int source, int destination, int length) {
        return new Random(100L * source + destination).longs(length).toArray();
    }

    private static void exchangeWithEveryRank(Communicator comm, int length) {
        List<long[]> incoming = comm.allToAll(
                DataType.INT64,
                IntStream.range(0, comm.size())
                        .mapToObj(destination -> values(comm.rank(), destination, length))
                        .toList());
        for (int source = 0; source < comm.size(); source++) {
            assertThat(incoming.get(source)).isEqualTo(values(source, comm.rank(), length));
        }
    }

    private static void passABufferOn(Communicator comm) {
        byte[] bytes = new byte[5 << 20];
        new Random(1).nextBytes(bytes);
        ByteBuffer buffer = ByteBuffer.allocateDirect(bytes.length);
        if (comm.rank() == 0) {
            buffer.put(bytes);
        } else {
            comm.receiveBytes(buffer, comm.rank() - 1, 0);
        }
        assertThat(buffer.flip()).isEqualTo(ByteBuffer.wrap(bytes));
        if (comm.rank() + 1 < comm.size()) {
            comm.sendBytes(buffer, comm.rank() + 1, 0);
        }
    }

    private static void failOnTheLastRank(Communicator comm) {
        int last = comm.size() - 1;
        if (comm.rank() == last) {
            comm.abandon(new IOException("the disk is full"));
        }
        assertThatThrownBy(comm::barrier).hasMessage("Rank " + last + " failed: java.io.IOException: the disk is full");
    }
}
