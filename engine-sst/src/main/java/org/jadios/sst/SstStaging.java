package org.jadios.sst;

import org.jadios.Communicator;
import org.jadios.UnsupportedException;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.Staging;
import org.jadios.core.engine.StepSink;
import org.jadios.core.engine.Subscription;
import org.jadios.sst.net.ContactFile;
import org.jadios.sst.net.SstParameters;
import org.jadios.sst.read.SstSubscription;
import org.jadios.sst.write.SstSink;
import org.jadios.storage.StoragePath;

/** Opens SST's writers and readers. It is apart from {@link SstFormat}, which every first open of a file loads. */
final class SstStaging implements Staging {
    static final Staging INSTANCE = new SstStaging();

    private SstStaging() {}

    @Override
    public StepSink openSink(StoragePath name, long firstStep, Settings settings, Communicator comm) {
        return SstSink.open(contactFile(name, settings), firstStep, settings, comm);
    }

    @Override
    public Subscription subscribe(StoragePath name, Settings settings, Communicator comm) {
        return SstSubscription.open(contactFile(name, settings), settings, comm);
    }

    private static ContactFile contactFile(StoragePath name, Settings settings) {
        if (!settings.get(SstParameters.REGISTERS_BY_FILE)) {
            throw new UnsupportedException("RegistrationMethod must be File");
        }
        return new ContactFile(name);
    }

    @Override
    public boolean showsSteps() {
        return true;
    }
}
