package org.jadios.core.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jadios.Communicator;
import org.jadios.core.engine.StepSink;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class BackgroundSyncTest {
    @Test
    void smallStepsShareARoundAndALargeOneStartsItAtOnce() throws InterruptedException {
        BlockingQueue<Long> marks = new LinkedBlockingQueue<>();
        AtomicLong bytes = new AtomicLong();
        StepSink sink = (StepSink) Proxy.newProxyInstance(
                StepSink.class.getClassLoader(), new Class<?>[] {StepSink.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("markSynced")) {
                        marks.add((Long) arguments[0]);
                    }
                    return bytes.get();
                });
        BackgroundSync sync = new BackgroundSync(Communicator.self(), sink, TimeUnit.HOURS.toNanos(1));
        sync.committed(1);
        assertThat(marks.take()).isEqualTo(1);
        for (int steps = 2; steps < 1000; steps++) {
            bytes.addAndGet(1000);
            sync.committed(steps);
        }
        bytes.addAndGet(BackgroundSync.WORTH_A_ROUND);
        sync.committed(1000);
        assertThat(marks.take()).isEqualTo(1000);
        sync.await();
        assertThat(marks).isEmpty();
    }
}
