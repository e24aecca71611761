//! The connection to the game, and the one queue in which its messages and all other events wait.

use std::collections::{BTreeSet, VecDeque};
use std::ffi::OsString;
use std::io::{self, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use crate::outline::{Part, Point};
use crate::variant::Value;
use crate::{Host, Program, Result, Version};

pub const MAIN_THREAD: i64 = 1;
/// Twice what Godot sends at most.
const LONGEST_MESSAGE: u64 = 16 << 20;
/// Only a call that does not return keeps a stopped thread from answering.
const PATIENCE: Duration = Duration::from_secs(30);
/// A script that runs during a question may swallow the command that marks its end.
const PATIENCE_AFTER_ANSWER: Duration = Duration::from_secs(3);

/// A line of a script, which is named as Godot names it.
pub type Spot = (String, usize);

pub struct Message {
    pub name: String,
    pub thread: i64,
    pub data: Vec<Value>,
}

impl Message {
    fn of(value: &Value) -> Option<Self> {
        let [name, thread, data] = value.as_array()? else { return None };
        let (name, data) = (name.as_text()?.to_owned(), data.as_array()?.to_vec());
        Some(Self { name, thread: thread.as_int()?, data })
    }

    pub fn text(&self, index: usize) -> &str {
        self.data.get(index).and_then(Value::as_text).unwrap_or_default()
    }

    /// For `debug_enter`: whether an error has stopped the thread.
    pub fn is_error(&self) -> bool {
        self.data.first() == Some(&Value::Bool(false))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Frame {
    pub script: String,
    pub line: usize,
    pub function: String,
    /// Godot does not tell it, so the session does.
    pub part: Part,
}

impl Frame {
    pub fn point(&self) -> Point {
        (self.line, self.part)
    }

    pub fn spot(&self) -> Spot {
        (self.script.clone(), self.line)
    }
}

pub enum Event {
    Request(String),
    ClientGone,
    Built(Box<Program>),
    Exited(i32),
    Connected(TcpStream),
    Game(Message),
}

/// Tells a session what has happened, from any thread.
#[derive(Clone)]
pub struct Events(Sender<Event>);

impl Events {
    fn post(&self, event: Event) {
        // Nobody minds once the session is over.
        let _ = self.0.send(event);
    }

    /// The body of a client's message.
    pub fn request(&self, body: String) {
        self.post(Event::Request(body));
    }

    pub fn client_gone(&self) {
        self.post(Event::ClientGone);
    }

    /// A later build had no error.
    pub fn built(&self, program: Program) {
        self.post(Event::Built(Box::new(program)));
    }

    /// The game has ended, and its output has been passed on.
    pub fn exited(&self, status: i32) {
        self.post(Event::Exited(status));
    }
}

/// Where [`Events`] arrive.
pub struct Mailbox {
    pub events: Events,
    receiver: Receiver<Event>,
}

impl Default for Mailbox {
    fn default() -> Self {
        let (sender, receiver) = mpsc::channel();
        Self { events: Events(sender), receiver }
    }
}

pub struct Link {
    mailbox: Mailbox,
    /// What came while an answer was awaited.
    deferred: VecDeque<Event>,
    socket: Option<TcpStream>,
    /// The breakpoints that the game has.
    armed: BTreeSet<Spot>,
    pub version: Version,
}

impl Link {
    pub fn new(mailbox: Mailbox) -> Self {
        let (deferred, armed) = Default::default();
        Self { mailbox, deferred, socket: None, armed, version: (4, 0) }
    }

    /// Starts the game. Breakpoints on its command line hold before it has read any message.
    pub fn start(
        &mut self,
        host: &mut dyn Host,
        breakpoints: &BTreeSet<Spot>,
        arguments: Vec<OsString>,
    ) -> Result<()> {
        let failed = |cause: io::Error| format!("cannot listen for the game: {cause}");
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(failed)?;
        let address = listener.local_addr().map_err(failed)?;
        let mut all = vec!["--remote-debug".into(), format!("tcp://{address}").into()];
        self.armed = breakpoints
            .iter()
            .filter(|(script, _)| !script.contains([',', '%']))
            .cloned()
            .collect();
        if !self.armed.is_empty() {
            let spell = |(script, line): &Spot| format!("{}:{line}", script.replace(' ', "%20"));
            let spots: Vec<_> = self.armed.iter().map(spell).collect();
            all.extend(["--breakpoints".into(), spots.join(",").into()]);
        }
        all.extend(arguments);
        let events = self.mailbox.events.clone();
        std::thread::spawn(move || listen(listener, &events));
        self.version = host.start(all)?;
        Ok(())
    }

    pub fn is_connected(&self) -> bool {
        self.socket.is_some()
    }

    pub fn connect(&mut self, socket: TcpStream) {
        self.socket = Some(socket);
    }

    pub fn disconnect(&mut self) {
        self.socket = None;
    }

    /// `None` once the deadline has passed.
    pub fn next(&mut self, deadline: Option<Instant>) -> Option<Event> {
        self.deferred.pop_front().or_else(|| self.receive(deadline))
    }

    fn receive(&self, deadline: Option<Instant>) -> Option<Event> {
        let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        self.mailbox.receiver.recv_timeout(left.unwrap_or(Duration::MAX)).ok()
    }

    pub fn send(&mut self, thread: i64, name: &str, data: &[Value]) {
        let mut body = Vec::new();
        Value::array([Value::text(name), Value::Int(thread), Value::array(data)]).encode(&mut body);
        let message = [&(body.len() as u32).to_le_bytes(), body.as_slice()].concat();
        if self.socket.as_ref().is_some_and(|mut socket| socket.write_all(&message).is_err()) {
            self.disconnect();
        }
    }

    /// Makes these the game's breakpoints. They hold for all threads, whichever is told.
    pub fn arm(&mut self, thread: i64, wanted: BTreeSet<Spot>) {
        if !self.is_connected() {
            return;
        }
        for spot in std::mem::take(&mut self.armed).symmetric_difference(&wanted) {
            let (script, line) = (Value::text(&spot.0), Value::Int(spot.1 as i64));
            self.send(thread, "breakpoint", &[script, line, Value::Bool(wanted.contains(spot))]);
        }
        self.armed = wanted;
    }

    /// The frames of a stopped thread, innermost first.
    pub fn stack(&mut self, thread: i64) -> Result<Vec<Frame>> {
        let dump = self.ask(thread, &[])?.pop().map(|dump| dump.data).unwrap_or_default();
        let frame = |[script, line, function]: &[Value; 3]| {
            Some(Frame {
                script: script.as_text()?.to_owned(),
                line: line.as_int()?.try_into().ok()?,
                function: function.as_text()?.to_owned(),
                part: Part::Head,
            })
        };
        Ok(dump.get(1..).unwrap_or_default().as_chunks().0.iter().filter_map(frame).collect())
    }

    /// Sends commands to a stopped thread, and returns all that it says to them.
    ///
    /// Some answers never come, such as a value that holds itself. So the stack is asked for last,
    /// and its arrival ends the wait.
    pub fn ask(&mut self, thread: i64, commands: &[(&str, Vec<Value>)]) -> Result<Vec<Message>> {
        commands.iter().for_each(|(name, data)| self.send(thread, name, data));
        self.send(thread, "get_stack_dump", &[]);
        let (mut answers, mut is_nested) = (Vec::<Message>::new(), false);
        let (mut deadline, mut is_answered) = (Instant::now() + PATIENCE, false);
        while self.is_connected() {
            let message = match self.receive(Some(deadline)) {
                Some(Event::Game(message)) if message.thread == thread => message,
                Some(event @ (Event::Exited(_) | Event::ClientGone)) => {
                    self.deferred.push_back(event);
                    break;
                }
                Some(event) => {
                    self.deferred.push_back(event);
                    continue;
                }
                None if is_answered => return Ok(answers),
                None => return Err("the game does not answer".into()),
            };
            match message.name.as_str() {
                // A getter or a called function has met a breakpoint or an error.
                "debug_enter" => is_nested = true,
                "stack_dump" if is_nested => {
                    is_nested = false;
                    self.send(thread, "continue", &[]);
                    self.send(thread, "get_stack_dump", &[]);
                    continue;
                }
                "stack_dump" => {
                    answers.push(message);
                    return Ok(answers);
                }
                "evaluation_return" | "scene:inspect_object" => {
                    (deadline, is_answered) = (Instant::now() + PATIENCE_AFTER_ANSWER, true);
                }
                _ => {}
            }
            answers.push(message);
        }
        Err("the game has ended".into())
    }
}

/// Takes the first connection, and no other.
fn listen(listener: TcpListener, events: &Events) -> io::Result<()> {
    let (socket, _) = listener.accept()?;
    drop(listener);
    socket.set_nodelay(true)?;
    events.post(Event::Connected(socket.try_clone()?));
    let mut reader = BufReader::new(socket);
    loop {
        // Godot's `output` is capped and comes late, so the host reads the game's pipes.
        let message = read(&mut reader)?.filter(|message| message.name != "output");
        message.into_iter().for_each(|message| events.post(Event::Game(message)));
    }
}

/// `None` for a message that cannot be read, which is passed over.
fn read(reader: &mut impl Read) -> io::Result<Option<Message>> {
    let (mut length, mut bytes) = ([0; 4], Vec::new());
    reader.read_exact(&mut length)?;
    let mut body = reader.take(u32::from_le_bytes(length).into());
    if body.limit() > LONGEST_MESSAGE {
        return io::copy(&mut body, &mut io::sink()).map(|_| None);
    }
    body.read_to_end(&mut bytes)?;
    Ok(Value::decode(&bytes).as_ref().and_then(Message::of))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_that_is_damaged_or_too_long_is_passed_over() {
        let mut good = Vec::new();
        Value::array([Value::text("debug_exit"), Value::Int(1), Value::array([])])
            .encode(&mut good);
        let framed = |body: &[u8]| [&(body.len() as u32).to_le_bytes(), body].concat();
        let long = [good.clone(), vec![0; LONGEST_MESSAGE as usize]].concat();
        let stream = [framed(&[255; 7]), framed(&long), framed(&good)].concat();

        let mut reader = stream.as_slice();
        let messages = std::iter::from_fn(|| read(&mut reader).ok());
        let names: Vec<_> = messages.map(|message| message.map(|message| message.name)).collect();
        assert_eq!(names, [None, None, Some("debug_exit".to_owned())]);
    }
}
