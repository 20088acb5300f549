import './shell.css';

export const log = document.body.appendChild(document.createElement('main'));
export const column = log.appendChild(document.createElement('div'));

const composer = document.body.appendChild(document.createElement('textarea'));
composer.addEventListener('keydown', ({ key }) => key === 'Enter' && window.model.send());
composer.focus();
performance.mark('composer');

new ResizeObserver(() => (log.scrollTop = log.scrollHeight)).observe(column);
