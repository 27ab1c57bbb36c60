"""Reads and filters the report of page.test in headless Chromium."""

import os
import pathlib
import shutil
import sys

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

options = webdriver.ChromeOptions()
for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
             "disable-component-update", "disable-sync", "window-size=1200,1400"):
    options.add_argument(f"--{flag}")
if os.geteuid() == 0:
    options.add_argument("--no-sandbox")

with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as browser:
    def visible(selector):
        return [each.text for each in browser.find_elements(By.CSS_SELECTOR, selector) if each.is_displayed()]

    def choose(control, value):
        Select(browser.find_element(By.ID, control)).select_by_visible_text(value)

    browser.get(pathlib.Path(sys.argv[1]).as_uri())
    browser.save_screenshot(sys.argv[2])
    assert browser.title == "p: wavelift report"
    assert not browser.find_elements(By.CSS_SELECTOR, "img, i, [src]")
    assert any("<img src=x" in text for text in visible(".source"))
    assert "must mend 1 place" in visible("#verdict")[0]
    assert len(visible("#open .finding")) == 1 and len(visible("#fixed .finding")) == 2
    assert "CUDA runtime" in visible("#libraries")[0]
    assert "total" in visible("#kernels")[0] and visible("#kernels .badge") == ["pinned to 32"]
    assert any("::shfl_down_sync" in text and "pin to 32-lane" in text for text in visible(".hunk"))

    choose("level", "error")
    assert len(visible(".item")) == 1 and "cudaCtxResetPersistingL2Cache" in visible(".item")[0]
    choose("level", "All levels")
    choose("rule", "api-rename")
    assert len(visible(".hunk")) == 3 and len(visible(".finding")) == 2
    browser.find_element(By.ID, "search").send_keys("SCALE.cu")
    assert len(visible(".item")) == 1 and visible("#shown")[0].startswith("1 of ")
    assert not browser.get_log("browser")

    browser.set_window_size(400, 800)
    browser.refresh()
    assert browser.execute_script("return document.documentElement.scrollWidth <= innerWidth")
