//! A child's input and output, where every wait has a deadline.
//!
//! On Unix the calling thread polls the pipes itself, which costs three system calls for a question.
//! Elsewhere each pipe has a thread.

#[cfg(unix)]
pub(super) use polled::Pipes;
#[cfg(not(unix))]
pub(super) use threaded::Pipes;

/// The most that one read takes.
const CHUNK: usize = 1024;

#[cfg(unix)]
mod polled {
    use std::io::{self, ErrorKind, Read, Write};
    use std::process::{ChildStdin, ChildStdout};
    use std::time::Duration;

    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    pub struct Pipes {
        input: Option<ChildStdin>,
        output: ChildStdout,
        /// What the pipe had no room for.
        unsent: Vec<u8>,
    }

    impl Pipes {
        pub fn new(input: ChildStdin, output: ChildStdout) -> io::Result<Self> {
            rustix::io::ioctl_fionbio(&input, true)?;
            Ok(Self {
                input: Some(input),
                output,
                unsent: Vec::new(),
            })
        }

        /// Never waits. A child that has stopped reading shows in its output.
        pub fn send(&mut self, bytes: &[u8]) {
            self.unsent.extend(bytes);
            let Some(input) = self.input.as_mut().filter(|_| !self.unsent.is_empty()) else {
                return;
            };
            match input.write(&self.unsent) {
                Ok(written) => _ = self.unsent.drain(..written),
                Err(error) if error.kind() == ErrorKind::BrokenPipe => self.unsent.clear(),
                Err(_) => {}
            }
        }

        /// Whether the child has read all that was sent, if the system can tell.
        pub fn is_read(&self) -> Option<bool> {
            let input = self.input.as_ref().filter(|_| cfg!(target_os = "linux"))?;
            Some(rustix::io::ioctl_fionread(input).ok()? == 0 && self.unsent.is_empty())
        }

        pub fn close_input(&mut self) {
            self.input = None;
        }

        /// Adds to `received` what comes within `wait`. Returns false at the end of the output.
        pub fn receive(&mut self, received: &mut Vec<u8>, wait: Duration) -> bool {
            self.send(&[]);
            let mut ready = [PollFd::new(&self.output, PollFlags::IN)];
            if poll(&mut ready, Timespec::try_from(wait).ok().as_ref()) != Ok(1) {
                return true;
            }
            let mut chunk = [0; super::CHUNK];
            let read = self.output.read(&mut chunk).unwrap_or(0);
            received.extend(&chunk[..read]);
            read > 0
        }
    }
}

#[cfg(any(not(unix), test))]
mod threaded {
    use std::io::{self, Read, Write};
    use std::process::{ChildStdin, ChildStdout};
    use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel};
    use std::thread::Builder;
    use std::time::Duration;

    pub struct Pipes {
        input: Option<Sender<Vec<u8>>>,
        output: Receiver<Vec<u8>>,
    }

    impl Pipes {
        pub fn new(mut stdin: ChildStdin, mut stdout: ChildStdout) -> io::Result<Self> {
            let ((input, sent), (chunks, output)) = (channel::<Vec<u8>>(), sync_channel(1));
            Builder::new().spawn(move || sent.iter().try_for_each(|it| stdin.write_all(&it)))?;
            Builder::new().spawn(move || {
                let mut chunk = [0; super::CHUNK];
                while let Ok(read @ 1..) = stdout.read(&mut chunk)
                    && chunks.send(chunk[..read].to_vec()).is_ok()
                {}
            })?;
            Ok(Self {
                input: Some(input),
                output,
            })
        }

        pub fn send(&mut self, bytes: &[u8]) {
            self.input.iter().for_each(|it| _ = it.send(bytes.to_vec()));
        }

        pub fn is_read(&self) -> Option<bool> {
            None
        }

        pub fn close_input(&mut self) {
            self.input = None;
        }

        pub fn receive(&mut self, received: &mut Vec<u8>, wait: Duration) -> bool {
            let chunk = self.output.recv_timeout(wait);
            received.extend(chunk.iter().flatten());
            chunk != Err(RecvTimeoutError::Disconnected)
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::{Command, Stdio};
    use std::time::Duration;

    use rand::RngExt;

    use crate::BotRng;

    /// More than a pipe holds goes through `cat`, in pieces of any size.
    macro_rules! echoed {
        ($pipes:ty, $bytes:expr) => {{
            let mut command = Command::new("cat");
            let mut child = command
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .spawn()
                .unwrap();
            let mut pipes =
                <$pipes>::new(child.stdin.take().unwrap(), child.stdout.take().unwrap()).unwrap();
            $bytes.chunks(70_001).for_each(|it| pipes.send(it));
            let (mut received, wait) = (Vec::new(), Duration::from_millis(5));
            while received.len() < $bytes.len() {
                assert!(pipes.receive(&mut received, wait));
            }
            assert_ne!(pipes.is_read(), Some(false));
            pipes.close_input();
            while pipes.receive(&mut received, wait) {}
            child.wait().unwrap();
            received
        }};
    }

    #[test]
    fn polling_and_threads_carry_the_same_bytes() {
        let mut rng = BotRng::new(1);
        let bytes = Vec::from_iter((0..300_000).map(|_| rng.random::<u8>()));
        assert!(echoed!(super::polled::Pipes, bytes) == bytes);
        assert!(echoed!(super::threaded::Pipes, bytes) == bytes);
    }
}
