"""Parses the little of CUDA C that the random kernels are written in, into nested tuples."""

import re

TOKEN = re.compile(r"0x\w+|\w+(?:\.[xyz])?|<<=|>>=|[-+*/%&|^<>=!]=|&&|\|\||\+\+|<<|>>|\S")
TYPES = {"int", "unsigned", "short", "bool", "long", "void"}
QUALIFIERS = {"const", "volatile", "extern", "__shared__", "__device__", "__global__"}
LEVELS = [["||"], ["&&"], ["|"], ["^"], ["&"], ["==", "!="], ["<", ">", "<=", ">="], ["<<", ">>"],
          ["+", "-"], ["*", "/", "%"]]
ASSIGNMENTS = {"=", "+=", "-=", "*=", "/=", "&=", "|=", "^=", "<<=", ">>="}


class Parser:
    def __init__(self, text):
        self.tokens = [*reversed(TOKEN.findall(text))]

    def peek(self):
        return self.tokens[-1] if self.tokens else ""

    def take(self, token):
        return self.peek() == token and self.tokens.pop()

    def expect(self, token):
        assert self.take(token), f"expected {token}: {self.tokens[:-9:-1]}"

    def words(self):
        found = []
        while self.peek() in TYPES | QUALIFIERS:
            found.append(self.tokens.pop())
        return found

    def until(self, end, item):
        items = []
        while not self.take(end):
            items.append(item())
            self.take(",")
        return items

    def primary(self):
        token = self.tokens.pop()
        if token in ("-", "!", "~", "&"):
            return ("unary", token, self.primary())
        if token == "(":
            if self.words():
                self.expect(")")
                return self.primary()
            found = self.expression()
            self.expect(")")
        elif token[0].isdigit():
            found = ("number", int(token.rstrip("u"), 0))
        elif self.take("("):
            found = ("call", token, self.until(")", self.expression))
        else:
            found = ("name", token)
        if self.take("["):
            found = ("element", found, self.expression())
            self.expect("]")
        return ("assign", "+", found, ("number", 1)) if self.take("++") else found

    def binary(self, level):
        if level == len(LEVELS):
            return self.primary()
        left = self.binary(level + 1)
        while self.peek() in LEVELS[level]:
            left = ("binary", self.tokens.pop(), left, self.binary(level + 1))
        return left

    def expression(self):
        left = self.binary(0)
        if self.take("?"):
            chosen = self.expression()
            self.expect(":")
            return ("choice", left, chosen, self.expression())
        if self.peek() in ASSIGNMENTS:
            return ("assign", self.tokens.pop()[:-1], left, self.expression())
        return left

    def name(self):
        self.words()
        self.take("*")
        return self.tokens.pop()

    def declarator(self, words):
        name = self.name()
        if self.take("["):
            size = self.until("]", self.expression)
            return ("shared", name, size[0][1] if size else 1024)
        self.expect("=")
        return ("assign", "", ("name", name), self.expression())

    def test(self):
        self.expect("(")
        return self.until(")", self.expression)[0]

    def statement(self):
        if self.take("{"):
            return ("block", self.until("}", self.statement))
        if self.take("if"):
            test, then = self.test(), self.statement()
            return ("if", test, then, self.statement() if self.take("else") else ("block", []))
        if self.take("while"):
            return ("loop", self.test(), ("block", []), self.statement())
        if self.take("for"):
            self.expect("(")
            start, test = self.statement(), self.until(";", self.expression)[0]
            step = ("block", self.until(")", self.expression))
            return ("block", [start, ("loop", test, step, self.statement())])
        if self.peek() in ("return", "break", "continue"):
            return ("jump", self.tokens.pop(), self.until(";", self.expression))
        words = self.words()
        return ("block", self.until(";", (lambda: self.declarator(words)) if words else self.expression))

    def functions(self):
        """Each function's parameters and body, by its name."""
        found = {}
        while self.tokens:
            name = self.name()
            self.expect("(")
            found[name] = (self.until(")", self.name), self.statement())
        return found
