// The page is whole without this script. It adds the choice of theme, copying, and fresh figures.
'use strict';

const REFRESH_MILLIS = 10_000;
const root = document.documentElement;

if (localStorage.getItem('theme')) {
  root.dataset.theme = localStorage.getItem('theme');
}

function switchTheme() {
  root.dataset.theme = getComputedStyle(root).colorScheme === 'dark' ? 'light' : 'dark';
  localStorage.setItem('theme', root.dataset.theme);
}

// navigator.clipboard exists only for localhost and https; copying a selection works everywhere.
function copy(button) {
  getSelection().selectAllChildren(button.previousElementSibling);
  if (document.execCommand('copy')) {
    getSelection().removeAllRanges();
    button.textContent = 'Copied';
    setTimeout(() => (button.textContent = 'Copy'), 1500);
  }
}

function show(fresh) {
  const main = fresh?.querySelector('main');
  document.getElementById('lost').hidden = Boolean(main);
  const inUse = !getSelection().isCollapsed || document.querySelector('main :focus-visible');
  if (main && !inUse) {
    const scrolled = [...document.querySelectorAll('.scroll')].map(box => box.scrollLeft);
    document.querySelector('main').replaceWith(main);
    main.querySelectorAll('.scroll').forEach((box, i) => (box.scrollLeft = scrolled[i] ?? 0));
    document.getElementById('time').replaceWith(fresh.getElementById('time'));
    document.title = fresh.title;
  }
}

let asking = false;

// Unlike fetch, this gives a document without any text passing through an HTML sink, which the policy forbids.
function refresh() {
  if (asking || document.hidden) {
    return;
  }
  asking = true;
  const request = new XMLHttpRequest();
  request.open('GET', location.pathname + location.search);
  request.responseType = 'document';
  request.timeout = 60_000;
  request.onloadend = () => {
    asking = false;
    show(request.response);
  };
  request.send();
}

setInterval(refresh, REFRESH_MILLIS);
document.addEventListener('visibilitychange', refresh);
document.addEventListener('click', event => {
  if (event.target.closest('#theme')) {
    switchTheme();
  } else if (event.target.matches('.copy')) {
    copy(event.target);
  }
});
