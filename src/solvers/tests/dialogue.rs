//! The solvers of Blind Maze against a judge in the same process.

use std::cell::RefCell;
use std::io::{self, BufReader, Read, Write};

use super::{run, solver};
use crate::solvers::family;
use crate::solvers::grid::{Cell, Heading};
use crate::solvers::maze::{Maze, Symbols};
use crate::solvers::scanner::Scanner;

struct Judge {
    maze: Maze,
    position: Cell,
    moves: usize,
    unflushed: Vec<u8>,
    owes_a_reply: bool,
}

/// Either end of the solver's connection to the judge.
struct Pipe<'a>(&'a RefCell<Judge>);

impl Read for Pipe<'_> {
    fn read(&mut self, mut buffer: &mut [u8]) -> io::Result<usize> {
        let mut judge = self.0.borrow_mut();
        assert!(std::mem::take(&mut judge.owes_a_reply), "both sides wait");
        let Maze { floor, goal, .. } = &judge.maze;
        if judge.position == *goal {
            return buffer.write(b"out\n");
        }
        let open = floor.neighbours(judge.position).filter(|&(_, cell)| floor[cell]);
        let reply: String = open.map(|(way, _)| way.letter()).chain(['\n']).collect();
        buffer.write(reply.as_bytes())
    }
}

impl Write for Pipe<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().unflushed.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        let mut judge = self.0.borrow_mut();
        let [letter, b'\n'] = std::mem::take(&mut judge.unflushed)[..] else {
            panic!("expected one move on a line");
        };
        let next = judge.position.step(Heading::from_letter(letter.into()).unwrap());
        assert!(judge.maze.floor.contains(next) && judge.maze.floor[next]);
        judge.position = next;
        judge.moves += 1;
        judge.owes_a_reply = true;
        Ok(())
    }
}

fn read_maze(text: &str) -> Maze {
    let mut bytes = text.as_bytes();
    let mut scanner = Scanner::new(&mut bytes).unwrap();
    let [rows, columns] = [(); 2].map(|()| scanner.number("a side", 1..=30).unwrap());
    Maze::read(&mut scanner, rows, columns, Symbols::STANDARD).unwrap()
}

fn moves_to_escape(name: &str, maze: &Maze) -> usize {
    let judge = RefCell::new(Judge {
        maze: maze.clone(),
        position: maze.start,
        moves: 0,
        unflushed: Vec::new(),
        owes_a_reply: true,
    });
    solver("blind-maze", name)(&mut BufReader::new(Pipe(&judge)), &mut Pipe(&judge)).unwrap();
    assert_eq!(judge.borrow().position, maze.goal);
    judge.into_inner().moves
}

#[test]
fn both_solvers_escape_in_time_and_shortcuts_never_cost_moves() {
    for generator in family("blind-maze").unwrap().generators {
        for seed in 0..10 {
            let maze = read_maze(&(generator.run)(seed));
            let [fast, dfs] = ["fast", "dfs"].map(|name| moves_to_escape(name, &maze));
            assert!(fast <= dfs && dfs < 2 * maze.floor.cells().count());
        }
    }
}

#[test]
fn a_corridor_longer_than_any_maze_is_refused() {
    assert_eq!(
        run(solver("blind-maze", "fast"), "R\n".repeat(40)).unwrap_err(),
        "line 30: expected a maze of at most 30 cells a side, found \"R\""
    );
}
